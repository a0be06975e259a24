//! Which files of a submission are programs, and in what language.

use std::path::Path;

use dealer_common::text::some_of;
use dealer_process::script;

use crate::{
    error::{Error, reject},
    paths, source,
    tree::Tree,
};

pub const PYTHON_SDK: &str = "dealer_sdk.py";
const USUAL_NAMES: &[&str] = &["main", "bot", "player", "__main__"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Python,
    JavaScript,
    /// Any other language, recognised by a shebang or a known extension.
    Script,
    Java,
    C,
    Cpp,
    Rust,
    Go,
    Jar,
    Native,
}

impl Language {
    pub fn by_extension(path: &str) -> Option<Self> {
        Some(match &*paths::extension(path) {
            "py" => Self::Python,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            "java" => Self::Java,
            "c" => Self::C,
            "cpp" | "cc" | "cxx" | "c++" => Self::Cpp,
            "rs" => Self::Rust,
            "go" => Self::Go,
            "jar" => Self::Jar,
            _ if script::is_code(Path::new(path)) => Self::Script,
            _ => return None,
        })
    }

    fn is_compiled(self) -> bool {
        matches!(self, Self::Java | Self::C | Self::Cpp | Self::Rust | Self::Go)
    }
}

pub fn is_compiled_source(name: &str) -> bool {
    Language::by_extension(name).is_some_and(Language::is_compiled)
}

pub fn language(tree: &Tree, path: &str) -> Option<Language> {
    let bytes = tree.bytes(path);
    let is_library =
        matches!(&*paths::extension(path), "o" | "so" | "dylib" | "dll" | "pyd" | "class" | "node");
    Language::by_extension(path).or(match () {
        () if bytes.starts_with(b"#!") => Some(Language::Script),
        () if script::is_native(bytes) && !is_library => Some(Language::Native),
        () => None,
    })
}

/// Whether a file belongs to a library or a tool. Such files are ignored when looking for the bot.
pub fn is_third_party(path: &str) -> bool {
    path.split('/').any(|part| {
        part.starts_with('.')
            || matches!(part, "node_modules" | "site-packages" | "dealer-sdk" | "dealer-protocol")
            || matches!(part, PYTHON_SDK | "gradlew" | "mvnw" | "gradle" | "CMakeFiles")
    })
}

pub fn is_test(path: &str) -> bool {
    let stem = paths::stem(path);
    path.split('/').any(|part| matches!(part, "test" | "tests"))
        || matches!(stem, "test" | "tests" | "conftest")
        || stem.starts_with("test_")
        || ["_test", ".test", "Test", "Tests"].iter().any(|end| stem.ends_with(end))
}

/// Returns the files that could be a program's entry point.
pub fn candidates(tree: &Tree) -> Vec<&str> {
    let starts = |path: &&str| match language(tree, path) {
        Some(language) if language.is_compiled() => source::has_main(&tree.text(path)),
        Some(Language::Native) => script::runs_here(tree.bytes(path)),
        Some(_) => !tree.bytes(path).is_empty(),
        None => false,
    };
    let mut found: Vec<&str> = tree.paths().filter(|p| !is_third_party(p)).filter(starts).collect();
    prefer(&mut found, |path| !is_test(path));
    // If there is another program, a batch file is only there to start or build it.
    prefer(&mut found, |path| !script::is_batch_file(Path::new(path)));
    // If there are sources to compile, jars and executables are only libraries or old builds.
    let is_built = |path| matches!(language(tree, path), Some(Language::Jar | Language::Native));
    if found.iter().any(|path| is_compiled_source(path)) {
        found.retain(|path| !is_built(path));
    }
    found
}

pub fn has_usual_name(path: &str) -> bool {
    USUAL_NAMES.iter().any(|name| paths::stem(path).eq_ignore_ascii_case(name))
}

/// Keeps only the paths that pass `test`, unless none of them does.
pub fn prefer(found: &mut Vec<&str>, test: impl Fn(&str) -> bool) {
    if found.iter().any(|path| test(path)) {
        found.retain(|path| test(path));
    }
}

/// Returns the words in a script's import lines, which may be the names of other files.
pub fn imports(tree: &Tree, path: &str) -> Vec<String> {
    use Language::{JavaScript, Python, Script};
    if !matches!(language(tree, path), Some(Python | JavaScript | Script)) {
        return Vec::new();
    }
    let text = tree.text(path);
    let loaded = text.lines().map(str::trim_start).filter_map(|line| {
        let starts = ["import ", "from ", "} from ", "source ", ". "];
        if starts.iter().any(|start| line.starts_with(start)) {
            // In `from a import b`, b is seldom a file.
            Some(line.split(" import ").next().filter(|from| *from != "from .").unwrap_or(line))
        } else {
            line.split_once("require(").map(|(_, rest)| rest)
        }
    });
    let words = loaded.flat_map(|line| line.split(|c| !source::is_word(c) && c != '-'));
    words.filter(|word| *word != paths::stem(path)).map(str::to_owned).collect()
}

pub fn nothing_to_run(tree: &Tree) -> Error {
    let paths: Vec<&str> = tree.paths().filter(|path| !is_third_party(path)).collect();
    let advice = |path: &&str| {
        let bytes = tree.bytes(path);
        let advice = match &*paths::extension(path) {
            _ if bytes.is_empty() && language(tree, path).is_some() => "is empty",
            _ if is_compiled_source(path) => "has no `main` function, nor has any other file",
            "class" => "is compiled Java; hand in the sources or a jar",
            _ if is_other_archive(path) => "is an archive but no zip; hand in a zip",
            "ipynb" => "is a notebook that is damaged or holds no code",
            "kt" => {
                "is Kotlin, which the dealer does not compile; hand in only a jar that holds \
                 Kotlin's runtime too, as `kotlinc *.kt -include-runtime -d bot.jar` makes it"
            }
            "cs" => {
                "is C#, which the dealer does not compile; hand in only the program that `dotnet \
                 publish -r linux-x64 --self-contained -p:PublishSingleFile=true` makes, or add a \
                 bot.toml with the commands that build and run it"
            }
            "ts" => "is TypeScript; hand in the JavaScript that it compiles to",
            _ if bytes.starts_with(b"MZ") || language(tree, path) == Some(Language::Native) => {
                "was built for another system; hand in the sources"
            }
            _ => return None,
        };
        Some(format!("{path} {advice}"))
    };
    // A project's sources say more than what its own tools have built.
    let sources = paths.iter().filter(|path| matches!(&*paths::extension(path), "kt" | "cs"));
    let reason = sources.chain(&paths).find_map(advice).unwrap_or_else(|| match paths[..] {
        [] => "it is empty".to_owned(),
        _ => format!("it holds no program, only {}", some_of(&paths)),
    });
    reject!("{reason}{}", tree.note_on_links().map(|note| format!("; {note}")).unwrap_or_default())
}

pub fn is_header(path: &str) -> bool {
    matches!(&*paths::extension(path), "h" | "hpp" | "hh" | "hxx")
}

/// Whether it is an archive that the dealer does not unpack.
pub fn is_other_archive(path: &str) -> bool {
    ["rar", "7z", "tar", "gz", "tgz", "xz"].contains(&&*paths::extension(path))
}
