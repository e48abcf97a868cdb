//! The transforms, a file for each kind.

use crate::vocabulary::StepDeclaration;

pub(crate) const ALL: &[&[StepDeclaration]] = &[];
