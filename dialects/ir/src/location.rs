//! Where an op came from.

use mlir_sys::*;

use crate::handle::handle;
use crate::{Ir, ffi};

handle!(
    /// An MLIR location.
    Location(MlirLocation), "location", mlirLocationPrint
);

/// A position in a file, written `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(missing_docs)]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl Place {
    /// Reads `file:line:column`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.rsplitn(3, ':');
        let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        Some(Self { file: parts.next()?.to_owned(), line, column })
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl Ir {
    /// The location that says nothing.
    pub fn unknown_location(&self) -> Location<'_> {
        Location::wrap(unsafe { mlirLocationUnknownGet(self.context().raw()) }, self)
    }

    /// A position in a file.
    pub fn location(&self, file: &str, line: u32, column: u32) -> Location<'_> {
        Location::wrap(unsafe { mlirLocationFileLineColGet(self.context().raw(), ffi::lend(file), line, column) }, self)
    }
}

impl Location<'_> {
    /// The first position that the location holds, looking through fused, named and call-site locations.
    pub fn place(self) -> Option<Place> {
        let raw = self.raw();
        let inner = |raw| Location::wrap(raw, self.ir()).place();
        unsafe {
            if mlirLocationIsAFileLineColRange(raw) {
                let file = ffi::borrow(mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(raw)));
                Some(Place {
                    file: String::from_utf8_lossy(file).into_owned(),
                    line: mlirLocationFileLineColRangeGetStartLine(raw) as u32,
                    column: mlirLocationFileLineColRangeGetStartColumn(raw) as u32,
                })
            } else if mlirLocationIsAFused(raw) {
                let mut parts = vec![raw; mlirLocationFusedGetNumLocations(raw) as usize];
                mlirLocationFusedGetLocations(raw, parts.as_mut_ptr());
                parts.into_iter().find_map(inner)
            } else if mlirLocationIsAName(raw) {
                inner(mlirLocationNameGetChildLoc(raw))
            } else if mlirLocationIsACallSite(raw) {
                inner(mlirLocationCallSiteGetCallee(raw))
            } else {
                None
            }
        }
    }
}
