//! The checks.

use crate::vocabulary::CheckDeclaration;

pub(crate) const ALL: &[CheckDeclaration] = &[];
