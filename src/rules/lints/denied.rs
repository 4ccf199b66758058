//! Finds a warning that the student's own `#![deny(..)]` makes an error. The graded build ignores that attribute, and
//! cargo does not.

use crate::build::Inputs;
use crate::build::package::targets::{PackageCompiler, Target};
use crate::compiler::generated::Generated;
use crate::compiler::{self, Diagnostic, Outcome};
use crate::course::package::{self, Package};
use crate::error::Result;
use crate::explain::explainer::Explainer;
use crate::repair::draft::Draft;
use crate::result::Remark;
use crate::syntax;

pub(super) fn first_error(inputs: Inputs, package: &Package) -> Result<Option<Remark>> {
    let Inputs { builder, kata, submission } = inputs;
    let files = &submission.sources;
    if !files.values().any(|text| syntax::has_word(text, &["deny", "forbid"])) {
        return Ok(None);
    }
    let folder = inputs.folder(None)?;
    for (name, bytes) in &package::fixtures(kata.split.public_files.clone()) {
        compiler::write_data(folder.path(), name, bytes)?;
    }
    let compiler = PackageCompiler::new(builder, kata, package, folder.path(), builder.user)?;
    let library = Target::checked_library(package);
    for target in [&library, &Target::program()].into_iter().filter(|it| files.contains_key(&it.root)) {
        let job = inputs.job(files, &target.root, target.goal, folder.path());
        if let Outcome::Rejected(errors) =
            builder.check_crate(&job, &compiler.settings(target, files, &library))?
        {
            let (draft, code) = (&Draft::of(files.clone()), &Generated::of(files));
            let explainer = Explainer { kata, submission, draft, code };
            return Ok(errors.iter().find(|error| is_lint(error)).map(|error| explainer.error(error)));
        }
    }
    Ok(None)
}

/// Other errors have a number, such as `E0308`, or nothing.
fn is_lint(error: &Diagnostic) -> bool {
    error.code.as_ref().is_some_and(|code| code.starts_with(char::is_lowercase))
}
