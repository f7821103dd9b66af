//! The files of a new project.

use super::FLOWS;
use api_server::templates::Template;
use flow_core::check::settings::FILENAME;
use flow_core::convert::{File, Format};
use flow_core::dialect::Dialect;
use flow_core::filenames::suite_name;
use flow_core::schema::schemas;
use flow_core::syntax::Syntax;

/// Each file's path in the project, and its text.
type Files = Vec<(String, String)>;

/// The format in which the dialect's flows are code, which has to be built.
fn code_format(dialect: &dyn Dialect) -> Option<&'static Format> {
    dialect.formats().iter().find(|format| format.syntaxes.contains(&Syntax::TypeScript))
}

/// A template's flow, and then its tests.
pub fn example(template: &Template) -> Result<Files, String> {
    let document = template.open().map_err(|why| why.to_string())?;
    let mut flow = File { name: template.filename.into(), text: template.text.into() };
    if let Some(format) = code_format(document.dialect()) {
        let converted = document.convert(template.filename, format.id, None).map_err(|why| why.to_string())?;
        flow = converted.files.into_iter().next().unwrap_or(flow);
    }
    let tests = (format!("{FLOWS}/{}", suite_name(&flow.name)), template.tests.into());
    Ok(vec![(format!("{FLOWS}/{}", flow.name), flow.text), tests])
}

pub fn setup(dialect: &dyn Dialect) -> Files {
    let mut recipe = include_str!("recipe.yml").to_owned();
    let mut files = vec![(FILENAME.into(), include_str!("settings.toml").into())];
    if let Some(format) = code_format(dialect) {
        recipe.push_str("      - run: turnwise build flows --out dist\n");
        files.extend(
            schemas().filter(|it| it.id == format.id).map(|it| (format!("{FLOWS}/{}", it.filename), (it.write)())),
        );
        files.push(("tsconfig.json".into(), include_str!("compiler.json").into()));
        files.push((".gitignore".into(), "/dist/\n".into()));
    }
    files.push((".github/workflows/flows.yml".into(), recipe));
    files
}

pub fn next_steps(dialect: &dyn Dialect) -> String {
    let shipping = [
        ("turnwise build flows", "writes the files that Turing imports into dist"),
        ("turnwise deploy flows", "puts them on your Turing server; --dry-run shows what would change"),
    ];
    let build = code_format(dialect).into_iter().flat_map(|_| shipping);
    let steps =
        [("turnwise edit flows", "opens the flows on the canvas"), ("turnwise test flows", "replays their tests")];
    let push = ("turnwise push", "sends them to your team's server, with TURNWISE_SERVER and TURNWISE_TOKEN set");
    let lines: String =
        steps.into_iter().chain(build).chain([push]).map(|(run, what)| format!("  {run:<23}{what}\n")).collect();
    lines
        + "Commit these files, and run `turnwise init` once in each clone. The top of the workflow says what CI needs.\n"
}
