//! Accesses to the fields of consecutive records, such as the parts of complex numbers or every second sample.
//!
//! Lanes hold one field each. The fields are picked from loads of whole records, and stored together where the last of
//! them stands.

use std::rc::Rc;

use super::plan::{Reach, Reaches, WIDEST_STRIDE, has_full_index};
use super::shape::Shape;
use crate::Settings;
use crate::nest::access::{Access, Nest};
use crate::nest::body::is_innermost;

/// The fields of a record that is far from the next. A loop gets such records from the jam of a transposition.
pub const FAR_FIELDS: usize = 8;

/// The part that one access has in its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// The same for all stores of one record.
    pub record: usize,
    /// The elements of a record.
    pub stride: usize,
    /// Whether each lane's record has its own address.
    pub is_far: bool,
    /// How far it is from the lowest element that is touched.
    pub at: usize,
    /// Whether it is the store that writes the record.
    pub is_last: bool,
}

/// Gives the accesses that make up records their fields.
pub fn group<'ir>(nest: &mut Nest<'_, 'ir>, shape: &Shape<'ir>, reaches: &mut Reaches<'ir>, settings: &Settings) {
    let mut candidates = Vec::new();
    for access in nest.accesses(shape.counted).into_iter().filter(|_| shape.uneven.is_none()) {
        let is_certain = access.op.block() == shape.counted.body() && !shape.runs_ahead(access.op);
        let stride = match nest.stride(&access, shape.counted, &shape.varying) {
            Some(stride) if stride.abs() < FAR_FIELDS as i128 => {
                Some(stride).filter(|it| (2..=WIDEST_STRIDE).contains(it))
            }
            _ => (access.writes && is_innermost(shape.counted)).then_some(FAR_FIELDS as i128),
        };
        candidates.extend(stride.filter(|_| is_certain && has_full_index(access.op)).map(|stride| (access, stride)));
    }
    for (access, stride) in candidates.iter().filter(|it| !it.0.writes) {
        let is_touched =
            |at| candidates.iter().any(|(other, own)| own == stride && access.distance_to(other) == Some(at));
        if let Some(at) = (0..*stride).rev().find(|&at| is_touched(-at) && is_touched(stride - 1 - at)) {
            let field = Field {
                record: access.position,
                stride: *stride as usize,
                at: at as usize,
                is_far: false,
                is_last: false,
            };
            reaches.insert(access.op, Reach::Field(field));
        }
    }
    candidates.retain(|it| it.0.writes);
    group_stores(nest, shape, &candidates, reaches, settings);
}

/// A record with gaps takes a target that can mask stores.
fn group_stores<'ir>(
    nest: &mut Nest<'_, 'ir>,
    shape: &Shape<'ir>,
    stores: &[(Rc<Access<'ir>>, i128)],
    reaches: &mut Reaches<'ir>,
    settings: &Settings,
) {
    for &(ref first, stride) in stores {
        let is_open = |op| reaches[&op] == Reach::Scattered && stores.iter().any(|it| (it.0.op, it.1) == (op, stride));
        if !is_open(first.op) {
            continue;
        }
        let mut members: Vec<(Rc<Access<'ir>>, i128)> = Vec::new();
        for access in nest.accesses(shape.counted).into_iter().filter(|it| it.position >= first.position) {
            let is_free = |at: &i128| members.iter().all(|it| (1..stride).contains(&(at - it.1).abs()));
            match first.distance_to(&access).filter(|at| is_open(access.op) && is_free(at)) {
                Some(at) => members.push((access, at)),
                // The stores so far may wait until after it.
                None if members.iter().all(|it| nest.stay_apart(shape.counted, &it.0, &access)) => {}
                None => break,
            }
        }
        let lowest = members.iter().map(|it| it.1).min().unwrap_or(0);
        let is_far = stride > WIDEST_STRIDE;
        if members.len() as i128 == stride || (settings.vector_bits == 512 && !is_far) {
            for (count, (access, at)) in (1..).zip(&members) {
                let (stride, at, is_last) = (stride as usize, (at - lowest) as usize, count == members.len());
                reaches.insert(access.op, Reach::Field(Field { record: first.position, stride, at, is_far, is_last }));
            }
        }
    }
}
