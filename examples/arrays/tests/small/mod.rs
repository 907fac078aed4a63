//! The dialect and pass that the tutorial compares with their form in C++.

use lathe_ir::{Folded, Op, Type, kit::*, op};
use lathe_passes::rewrite::{Matched, Pattern, Refusal, Rewriter, apply_patterns};
use lathe_passes::{Pass, Registry, Run};

static DIALECT: Dialect = Dialect { name: "arr", doc: "", ops: &[Shift::DEFINITION], types: &[&ARRAY] };
static ARRAY: TypeDefinition = TypeDefinition {
    name: "arr.array",
    doc: "",
    verify: |parameters| match parameters {
        [element] if element.as_type().is_some_and(|ty| Integer::allows(ty) || Float::allows(ty)) => Ok(()),
        _ => Err("an array holds integers or floats".to_owned()),
    },
};

struct Array;
impl Constraint for Array {
    const DESCRIPTION: &'static str = "an array";
    fn allows(ty: Type) -> bool {
        ty.parameters(&ARRAY).is_some()
    }
}

op! {
    /// The input without its first elements.
    struct Shift = "arr.shift" {
        operands: { input: Array },
        results: { output = Array },
        attributes: { amount: Number },
        traits: [Pure, SameType(&["input", "output"])],
        interfaces: [Fold],
        syntax: "$input `by` $amount `:` type($input)",
    }
}
impl<'ir> Fold<'ir> for Shift<'ir> {
    fn fold(&self) -> Option<Vec<Folded<'ir>>> {
        (self.amount() == 0).then(|| vec![Folded::Value(self.input())])
    }
}

fn join_shifts<'ir>(op: Op<'ir>, rewriter: &mut Rewriter<'_, 'ir>) -> Result<(), Refusal> {
    let outer = op.cast::<Shift>().matched()?;
    let inner = outer.input().op().and_then(Op::cast::<Shift>).matched()?;
    let amount = inner.amount().saturating_add(outer.amount());
    rewriter.replace_with(op, |b| vec![Shift::build(b, inner.input(), amount).output()]);
    Ok(())
}

pub fn driver() -> lathe::Driver {
    let run = Run::Function(|f, context| apply_patterns(f, &[Pattern { name: "join", rewrite: join_shifts }], context));
    let pass = Pass { name: "join-shifts", summary: "", run };
    lathe::Driver::new(Registry::default().with_dialect(&DIALECT).with_optimization(pass))
}
