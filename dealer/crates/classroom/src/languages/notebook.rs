//! Jupyter notebooks, and the scripts that Jupyter and Colab export.

use dealer_common::files::without_bom;
use serde::Deserialize;

use crate::{
    paths, programs,
    tree::{MAX_TEXT_BYTES, Tree},
};

/// The suffix of a script made from a notebook. Python cannot import such a file, so it never
/// shadows a module.
const CONVERTED: &str = ".ipynb.py";
/// The cell magics that wrap ordinary Python code.
const WRAPPERS: &[&str] = &["time", "timeit", "capture", "prun"];
const EXPORTED_CALLS: &[&str] = &["run_line_magic(", "run_cell_magic(", "magic(", "system("];

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Source,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Source {
    Whole(String),
    Lines(Vec<String>),
}

pub fn converted(notebook: &str) -> String {
    format!("{notebook}.py")
}

pub fn is_converted(path: &str) -> bool {
    path.ends_with(CONVERTED)
}

/// The name that the student knows a file by.
pub fn shown(path: &str) -> &str {
    if is_converted(path) { &path[..path.len() - ".py".len()] } else { path }
}

/// Writes a script beside each notebook, and removes IPython's commands from exported scripts.
pub fn convert_all(tree: &mut Tree, choices: &mut Vec<String>) {
    let own = |tree: &Tree, extension: &str| {
        tree.select(|path| paths::extension(path) == extension && !programs::is_third_party(path))
    };
    for path in own(tree, "py") {
        if tree.bytes(&path).len() <= MAX_TEXT_BYTES
            && let Some(script) = plain_script(&tree.text(&path))
        {
            tree.set(&path, script);
            choices.push(format!("The lines of {path} that only a notebook can run are left out."));
        }
    }
    for path in own(tree, "ipynb") {
        let Ok(Notebook { cells }) = serde_json::from_slice(without_bom(tree.bytes(&path))) else {
            continue;
        };
        let mut script = String::new();
        for Cell { source, .. } in cells.into_iter().filter(|cell| cell.cell_type == "code") {
            let text = match source {
                Source::Whole(text) => text,
                Source::Lines(lines) => lines.concat(),
            };
            let (first, body) = text.trim_start().split_once('\n').unwrap_or((text.trim(), ""));
            match first.strip_prefix("%%").map(|it| it.split_whitespace().collect::<Vec<_>>()) {
                None => script += &without_magics(&text, true),
                Some(words) => match words[..] {
                    ["writefile" | "file", name] => write_file(tree, &path, name, body, choices),
                    [magic, ..] if WRAPPERS.contains(&magic) => {
                        script += &without_magics(body, true)
                    }
                    _ => {}
                },
            }
        }
        if script.contains("display(") {
            script.insert_str(0, "display = lambda *shown, **options: None\n");
        }
        if !script.trim().is_empty() {
            // This fails if the longer name is over the length limit, and the notebook is then
            // skipped.
            let _ = tree.add(&converted(&path), script.as_bytes());
        }
    }
}

fn write_file(tree: &mut Tree, notebook: &str, name: &str, text: &str, choices: &mut Vec<String>) {
    let path = paths::join(paths::parent(notebook), name.trim_start_matches("/content/"));
    if paths::safe_path(&path).is_ok_and(|path| !tree.has(&path))
        && tree.add(&path, text.as_bytes()).is_ok()
    {
        choices.push(format!("{path} is created from a %%writefile cell of {notebook}."));
    }
}

/// Returns the script without IPython's commands, or `None` if it has none.
pub fn plain_script(text: &str) -> Option<String> {
    let signs = ["get_ipython()", "\n!", "\n%"];
    if !signs.iter().any(|sign| text.contains(sign)) && !text.starts_with(['!', '%']) {
        return None;
    }
    let script = without_magics(text, false);
    script.lines().ne(text.lines()).then_some(script)
}

/// Replaces each of IPython's commands with `pass`, so that no block becomes empty and lines keep
/// their numbers.
fn without_magics(text: &str, is_notebook: bool) -> String {
    let (mut script, mut open_quote, mut depth) = (String::new(), None, 0_isize);
    let mut is_continued = false;
    for line in text.lines() {
        let code = line.trim_start();
        let indent = &line[..line.len() - code.len()];
        let starts_statement = open_quote.is_none() && depth <= 0 && !is_continued;
        match plain_statement(code, is_notebook || indent.is_empty()).filter(|_| starts_statement) {
            Some(statement) => script += &format!("{indent}{statement}"),
            None => {
                script += line;
                follow(line, &mut open_quote, &mut depth);
                is_continued = line.ends_with('\\');
            }
        }
        script.push('\n');
    }
    script
}

/// Returns the Python statement that replaces a line, if the line is one of IPython's commands.
fn plain_statement(code: &str, may_be_bare: bool) -> Option<String> {
    if let Some(call) = code.strip_prefix("get_ipython().") {
        let runs = |magic: &&str| call.strip_prefix(&format!("run_cell_magic('{magic}', '', "));
        if let Some(cell) = WRAPPERS.iter().find_map(runs) {
            return Some(format!("exec({cell}"));
        }
        let is_whole = call.trim_end().ends_with(')');
        return (is_whole && EXPORTED_CALLS.iter().any(|it| call.starts_with(it)))
            .then(|| "pass".into());
    }
    let command = code.strip_prefix(['!', '%']).filter(|_| may_be_bare)?;
    let is_command =
        command.trim_start().starts_with(|first: char| first.is_alphabetic() || first == '.');
    is_command.then(|| command.strip_prefix("time ").unwrap_or("pass").to_owned())
}

/// Keeps track of the strings and brackets that stay open after `line`.
fn follow(line: &str, open_quote: &mut Option<&'static str>, depth: &mut isize) {
    let mut rest = line;
    while let Some(letter) = rest.chars().next() {
        let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|it| rest.starts_with(it));
        let mut length = letter.len_utf8();
        match (*open_quote, quote, letter) {
            (Some(_), _, '\\') => length += rest[1..].chars().next().map_or(0, char::len_utf8),
            (Some(open), ..) if rest.starts_with(open) => {
                (*open_quote, length) = (None, open.len())
            }
            (None, Some(quote), _) => (*open_quote, length) = (Some(quote), quote.len()),
            (None, _, '#') => break,
            (None, _, '(' | '[' | '{') => *depth += 1,
            (None, _, ')' | ']' | '}') => *depth -= 1,
            _ => {}
        }
        rest = &rest[length..];
    }
    open_quote.take_if(|quote| quote.len() == 1 && !line.ends_with('\\'));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_ipythons_commands_are_left_out() {
        let plain = "a = (7\n% b)\nc = '''\n!x\n%y\n'''\nd = 7 \\\n% e\n";
        assert_eq!(plain_script(plain), None);
        let exported = "!pip install x\nif a:\n  get_ipython().system('ls')\n\
                        get_ipython().run_cell_magic('time', '', 'b = 1')\n";
        assert_eq!(plain_script(exported).unwrap(), "pass\nif a:\n  pass\nexec('b = 1')\n");
    }
}
