//! What an editor asks: the items of a file, and what is under the cursor.

use lathe_base::{Db, Function, Meaning, SourceFile, Symbol, SymbolKind};

use crate::body::{Body, ExprKind, LocalId};
use crate::items::{self, Item, tokens};
use crate::names::{Definition, Namespace, Resolver, Segment};
use crate::queries;
use crate::syntax::split::ItemKind;
use crate::syntax::{Kind, Span, T, Tokens};
use crate::types::Ty;

fn items_in<'db>(db: &'db dyn Db, root: SourceFile, file: SourceFile) -> impl Iterator<Item = Item<'db>> {
    items::program_items(db, root).iter().copied().filter(move |item| item.scope(db).file(db) == file)
}

pub fn symbols<'db>(db: &'db dyn Db, root: SourceFile, file: SourceFile) -> Vec<Symbol<'db>> {
    let symbol = |item: Item<'db>| {
        let kind = match item.kind(db) {
            ItemKind::Function | ItemKind::ConstFunction => {
                SymbolKind::Function(Function::new(db, root, item.symbol(db)))
            }
            ItemKind::FileModule | ItemKind::InlineModule => SymbolKind::Module,
            ItemKind::Const => SymbolKind::Constant,
            ItemKind::Static => SymbolKind::Variable,
            ItemKind::Alias => SymbolKind::Type,
            _ => return None,
        };
        let span = lathe_base::Span::new(file, item.range(db));
        Some(Symbol { name: item.name(db).to_string(), kind, span, name_span: item.locate_name(db) })
    };
    items_in(db, root, file).filter_map(symbol).collect()
}

pub fn meaning(db: &dyn Db, root: SourceFile, at: lathe_base::Span) -> Option<Meaning> {
    // Nested items come after those around them.
    let item = items_in(db, root, at.file)
        .filter(|item| (item.range(db).start..=item.range(db).end).contains(&at.start))
        .last()?;
    let (tokens, token) = (tokens(db, item), item.token_at(db, at.start)?);
    let is_word = |token| tokens.kind(token) == Kind::IDENT;
    let just_before = item
        .token_at(db, at.start.saturating_sub(1))
        .filter(|&before| !is_word(token) && is_word(before) && item.locate(db, Span::token(before)).end == at.start);
    let token = Span::token(just_before.unwrap_or(token));
    let has_body =
        matches!(item.kind(db), ItemKind::Function | ItemKind::ConstFunction | ItemKind::Const | ItemKind::Static);
    let body = has_body.then(|| &queries::body(db, item).body);
    let plain = |span, code| Meaning { span: item.locate(db, span), code, doc: String::new(), definition: None };
    if let Some(local) = body.and_then(|body| variable_at(body, tokens, token).map(|local| &body[local])) {
        let code = format!("{}{}: {}", if local.is_mutable { "mut " } else { "" }, local.name, local.ty);
        return Some(Meaning { definition: Some(item.locate(db, local.span)), ..plain(token, code) });
    }
    if let Some(named) = is_word(token.first).then(|| item_at(db, item, tokens, token)).flatten() {
        let definition = Some(named.locate_name(db));
        return Some(Meaning { doc: documentation(db, named), definition, ..plain(token, declaration(db, named)) });
    }
    // Of the nodes for one stretch of source, those that inference inserts come later.
    let around =
        body?.exprs.iter().filter(|expr| expr.span.contains(token) && !expr.ty.is_unit() && expr.ty != Ty::Error);
    let expr = around
        .filter(|expr| !matches!(expr.kind, ExprKind::Block(_)))
        .min_by_key(|expr| expr.span.last - expr.span.first)?;
    Some(plain(expr.span, expr.ty.to_string()))
}

fn variable_at(body: &Body, tokens: &Tokens, token: Span) -> Option<LocalId> {
    let declared = (0..).map(LocalId).zip(&body.locals).filter(|(_, local)| local.span == token).map(|(id, _)| id);
    let used = body.exprs.iter().filter(|expr| expr.span.contains(token)).filter_map(|expr| match expr.kind {
        ExprKind::Local(local) => Some(local),
        _ => None,
    });
    declared.chain(used).find(|&local| body[local].name == tokens.text(token))
}

/// The item that the path which ends at a token names.
fn item_at<'db>(db: &'db dyn Db, item: Item<'db>, tokens: &Tokens, token: Span) -> Option<Item<'db>> {
    if token == item.name_span(db) && !item.name(db).is_empty() {
        return Some(item);
    }
    let before =
        |&index: &u32| index.checked_sub(3).filter(|&name| (name + 1..index).all(|at| tokens.kind(at) == T![:]));
    let segment = |index| Segment { name: tokens.text(Span::token(index)).into(), span: Span::token(index) };
    let mut path: Vec<_> = std::iter::successors(Some(token.first), before).map(segment).collect();
    path.reverse();
    let is_method = token.first > 1 && tokens.kind(token.first - 1) == T![.] && tokens.kind(token.first - 2) != T![.];
    let scopes = item.nested_scopes(db).iter().copied().chain([item.scope(db)]).filter(|_| !is_method);
    let mut questions = scopes.flat_map(|scope| [(scope, Namespace::Values), (scope, Namespace::Types)]);
    questions.find_map(|(scope, namespace)| match Resolver::new(db).whole_path(scope, &path, namespace).ok()? {
        Definition::Item(item) => Some(item),
        Definition::Module(module) => {
            let is_its = |item: &Item<'db>| {
                matches!(item.kind(db), ItemKind::FileModule | ItemKind::InlineModule)
                    && items::module_scope(db, *item).scope == Some(module)
            };
            module.parent(db)?.file_items(db).iter().copied().find(is_its)
        }
        _ => None,
    })
}

fn declaration<'db>(db: &'db dyn Db, item: Item<'db>) -> String {
    let name = item.name(db);
    match item.kind(db) {
        ItemKind::Function | ItemKind::ConstFunction => queries::signature(db, item).to_string(),
        ItemKind::Const => format!("const {name}: {}", queries::type_of(db, item)),
        ItemKind::Static => format!("static {name}: {}", queries::type_of(db, item)),
        ItemKind::Alias => format!("type {name} = {}", queries::type_of(db, item)),
        _ => format!("mod {name}"),
    }
}

/// The `///` lines just above an item.
fn documentation<'db>(db: &'db dyn Db, item: Item<'db>) -> String {
    let above = item.scope(db).file(db).text(db)[..item.offset(db) as usize].trim_end();
    let lines = above.lines().rev().map_while(|line| line.trim_start().strip_prefix("///"));
    let mut lines: Vec<_> = lines.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
    lines.reverse();
    lines.join("\n")
}
