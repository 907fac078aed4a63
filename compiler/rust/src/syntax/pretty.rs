use super::{Kind, Node};
pub fn expression(node: Node<'_>) -> String {
    match node.kind() {
        Kind::BIN_EXPR | Kind::CAST_EXPR => node.parts().map(expression).collect::<Vec<_>>().join(" "),
        _ if node.is_token() => node.text().to_owned(),
        _ => node.parts().map(expression).collect(),
    }
}
