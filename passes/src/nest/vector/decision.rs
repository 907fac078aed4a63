//! Whether lanes pay for a loop, and how wide its strips are.

use lathe_dialects::loops::For;
use lathe_dialects::mem::Store;
use lathe_ir::Op;

use super::cost;
use super::emit::Stage;
use super::plan::{self, Reach, Reaches};
use super::records::{self, FAR_FIELDS};
use super::shape::Shape;
use crate::Settings;
use crate::analysis::test::Test;
use crate::nest::access::Nest;
use crate::nest::block::{BLOCK_BYTES, is_block};
use crate::nest::body::{constant_trips, is_innermost};
use crate::nest::promote;
use crate::rewrite::{Matched, Refusal};

/// The most lanes of a strip.
const WIDEST: usize = 64;
/// The estimate must promise this share of the cost or less.
const WORTHWHILE: f64 = 0.7;

/// All that is decided for one loop.
pub struct Decision<'ir> {
    pub reaches: Reaches<'ir>,
    pub stages: Vec<Stage>,
    pub test: Test,
    /// The accesses of inner loops to elements that can stay in registers.
    pub held: Vec<Op<'ir>>,
}

/// Decides for a loop of which `rows` copies will run together.
pub fn decide<'ir>(
    nest: &mut Nest<'_, 'ir>,
    shape: &Shape<'ir>,
    rows: usize,
    settings: &Settings,
) -> Result<Decision<'ir>, Refusal> {
    let mut reaches = plan::reaches(nest, shape);
    if rows == 1 {
        records::group(nest, shape, &mut reaches, settings);
    } else {
        // Each row may enter the tile at another trip.
        reaches.values_mut().filter(|it| matches!(it, Reach::Paired { .. })).for_each(|it| *it = Reach::Scattered);
    }
    let inner: Vec<_> = shape.ops.iter().flat_map(|op| op.walk()).filter_map(|op| op.cast::<For>()).collect();
    let choice = Choice::new(shape, &reaches, &inner, rows, settings);
    choice.require_gain(nest, &reaches)?;
    let mut held: Vec<_> = inner.iter().flat_map(|&it| promote::find(nest, it)).collect();
    if held.iter().any(|&op| shape.is_masked(op) || !matches!(reaches.get(&op), Some(Reach::Strided(1 | -1)))) {
        held.clear();
    }
    let width = choice.width(&held);
    (width > 1).matched()?;
    let test = plan::legalize(nest, shape, &mut reaches, width, settings)?;
    Ok(Decision { stages: choice.stages(nest, &reaches, width), reaches, test, held })
}

/// What the decision goes by.
struct Choice<'a, 'ir> {
    shape: &'a Shape<'ir>,
    inner: &'a [For<'ir>],
    rows: usize,
    settings: &'a Settings,
    /// How many fill a register.
    lanes: usize,
    /// Whether the innermost loops have an access that goes lane by lane, and one that takes whole vectors.
    scatters: bool,
    is_contiguous: bool,
    has_pairs: bool,
    has_far_records: bool,
}

impl<'a, 'ir> Choice<'a, 'ir> {
    fn new(
        shape: &'a Shape<'ir>,
        reaches: &Reaches<'ir>,
        inner: &'a [For<'ir>],
        rows: usize,
        settings: &'a Settings,
    ) -> Self {
        let is_hot = |op: Op<'ir>| is_innermost(shape.counted) || shape.top(op).walk().iter().any(|it| it.is::<For>());
        let hot: Vec<_> = reaches.iter().filter(|it| is_hot(*it.0)).map(|it| *it.1).collect();
        Self {
            shape,
            inner,
            rows,
            settings,
            lanes: cost::register_lanes(shape, settings),
            scatters: hot.contains(&Reach::Scattered),
            is_contiguous: hot
                .iter()
                .any(|it| matches!(it, Reach::Strided(_) | Reach::Field(_) | Reach::Paired { .. })),
            has_pairs: reaches.values().any(|it| matches!(it, Reach::Paired { .. })),
            has_far_records: reaches.values().any(|it| matches!(it, Reach::Field(field) if field.is_far)),
        }
    }

    fn require_gain(&self, nest: &mut Nest<'_, 'ir>, reaches: &Reaches<'ir>) -> Result<(), Refusal> {
        let (shape, counted, settings) = (self.shape, self.shape.counted, self.settings);
        // LLVM does better with interleaved bytes and halfwords.
        if is_innermost(counted) && shape.exits.is_empty() && !self.has_pairs {
            let narrow = nest.accesses(counted).into_iter().filter(|it| it.size < 4);
            let mut strides = narrow.filter_map(|it| nest.stride(&it, counted, &shape.varying));
            (!strides.any(|stride| (2..FAR_FIELDS as i128).contains(&stride.abs()))).matched()?;
        }
        // Rows that only gather are better jammed, unless their lengths differ.
        let only_gathers = self.scatters && !self.is_contiguous && shape.uneven.is_none();
        if only_gathers
            || cost::in_lanes(shape, reaches, settings) > WORTHWHILE * cost::as_it_is(nest, counted, settings)
        {
            let why =
                if self.scatters { "its trips touch elements that are far apart" } else { "it would not be faster" };
            return Err(Refusal::because(why));
        }
        Ok(())
    }

    /// The lanes of the widest strips.
    fn width(&self, held: &[Op<'ir>]) -> usize {
        let (shape, counted, settings) = (self.shape, self.shape.counted, self.settings);
        if self.has_far_records {
            return self.lanes.clamp(FAR_FIELDS, 2 * FAR_FIELDS);
        }
        // Sums in inner loops wait for each other unless several registers are at work.
        let sums = self.inner.iter().map(|it| it.carried().into_iter().filter(|&it| shape.data.has(it)).count()).max();
        let sums = self.rows * (sums.unwrap_or(0) + held.iter().filter(|op| op.is::<Store>()).count()).max(1);
        let is_serial = shape.handed_on().iter().any(|&at| counted.carried()[at].is_used());
        let mut registers = match () {
            _ if self.scatters && self.inner.is_empty() => 2,
            _ if self.scatters || shape.uneven.is_some() || is_serial => 1,
            _ if self.inner.is_empty() => {
                if shape.exits.is_empty() || settings.vector_bits < 512 {
                    2
                } else {
                    1
                }
            }
            _ => (settings.vector_registers as usize / 2 / sums).clamp(1, 8),
        };
        if counted.op().ancestors().find_map(|it| it.cast::<For>()).is_some_and(is_block) {
            registers = registers.min(BLOCK_BYTES as usize * 8 / settings.vector_bits as usize);
        }
        let most = constant_trips(counted).unwrap_or(i128::MAX).min(if self.scatters { 16 } else { WIDEST as i128 });
        1 << (self.lanes * registers).min(most as usize).max(1).ilog2()
    }

    /// Narrower strips take what the wide ones leave, and the whole of a short loop.
    fn stages(&self, nest: &mut Nest<'_, 'ir>, reaches: &Reaches<'ir>, width: usize) -> Vec<Stage> {
        let (shape, counted, lanes, is_nest) = (self.shape, self.shape.counted, self.lanes, !self.inner.is_empty());
        let leaves_trips = constant_trips(counted).is_none_or(|trips| trips % width as i128 != 0);
        let is_simple = shape.exits.is_empty() && shape.uneven.is_none();
        let mut widths = vec![width];
        if is_simple && leaves_trips && !self.scatters && !self.has_far_records && (width > 8 || is_nest) {
            widths.push(if lanes.min(width) > 8 && width < 4 * lanes {
                lanes.min(width) / 4
            } else {
                lanes.min(width / 2)
            });
            widths.extend((widths[1] >= 8 && is_nest && self.rows == 1).then_some(4));
            widths.retain(|&width| width > 1);
        }
        let may_repeat = is_simple
            && !self.has_pairs
            && shape.handed_on().is_empty()
            && nest.accesses(counted).iter().all(|it| it.writes || nest.is_never_written(it, counted));
        let direction: i64 =
            reaches.values().map(|it| if let Reach::Strided(stride) = it { stride.signum() } else { 0 }).sum();
        let stage = |(at, &width)| Stage {
            width,
            is_reversed: direction < 0,
            overlaps: may_repeat && leaves_trips && (at > 0 || widths.len() == 1),
            divides_as_floats: self.settings.exact_float_vectors,
        };
        widths.iter().enumerate().map(stage).collect()
    }
}
