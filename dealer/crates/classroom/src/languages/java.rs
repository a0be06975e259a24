//! Java sources and jars.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    io::{Cursor, Read},
};

use dealer_common::{files::decode, text::some_of};
use dealer_process::script::{JAVA_OPTIONS, LIST_SEPARATOR};

use crate::{
    error::{Result, reject},
    paths::{self, OWN_FOLDER},
    programs,
    recipe::{Build, Recipe},
    source,
    tree::Tree,
};

/// The total size of the sources is limited, since all their words are kept in memory.
const MAX_SOURCE: usize = 16 << 20;

/// What one source file declares and mentions.
#[derive(Default)]
struct Unit {
    path: String,
    package: String,
    types: Vec<String>,
    public_type: Option<String>,
    /// The class that has `main`, in the form that `java` expects: `Outer$Inner`, without the
    /// package.
    main_class: Option<String>,
    words: BTreeSet<String>,
}

impl Unit {
    fn read(tree: &Tree, path: &str) -> Self {
        let text = tree.text(path);
        let tokens = source::tokens(&text);
        let mut unit = Self { path: path.to_owned(), ..Self::default() };
        // This has an entry for each open brace, with the type's name if the brace starts a type's
        // body.
        let mut open: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut is_public) = (None, false);
        for place in 0..tokens.len() {
            match tokens[place..] {
                ["package", ref rest @ ..] if open.is_empty() && unit.package.is_empty() => {
                    unit.package = rest.iter().take_while(|&&t| t != ";").copied().collect();
                }
                ["public", ..] if open.is_empty() => is_public = true,
                ["class" | "interface" | "enum" | "record", name, ..]
                    if name.starts_with(source::is_word) =>
                {
                    declared = Some(name);
                    if open.is_empty() {
                        unit.types.push(name.to_owned());
                        if std::mem::take(&mut is_public) {
                            unit.public_type.get_or_insert(name.to_owned());
                        }
                    }
                }
                ["{", ..] => open.push(declared.take()),
                ["}", ..] => drop(open.pop()),
                ["void", "main", "(", ..] if unit.main_class.is_none() || open.len() == 1 => {
                    let class = open.iter().flatten().copied().collect::<Vec<_>>().join("$");
                    if unit.main_class.is_none() || unit.public_type.as_ref() == Some(&class) {
                        unit.main_class = Some(class);
                    }
                }
                _ => {}
            }
        }
        // Words in strings count too, since `Class.forName` names a class in a string.
        let words = tokens.iter().flat_map(|token| token.split(|c| !source::is_word(c)));
        unit.words = words.collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect();
        unit
    }
}

/// Compiles only `main` and the files that it uses, so that old copies and JUnit tests cannot break
/// the build.
pub fn sources(tree: &mut Tree, main: &str) -> Result<Recipe> {
    let mut others = tree.select(|path| paths::extension(path) == "java" && path != main);
    if others.iter().map(|path| tree.bytes(path).len()).sum::<usize>() > MAX_SOURCE {
        return Err(reject!("its Java sources come to more than {} MiB", MAX_SOURCE >> 20));
    }
    // If two files declare the same class, prefer the one named after it, then the one in the same
    // folder as `main`.
    others.sort_by_key(|path| paths::parent(path) != paths::parent(main));
    let units: Vec<Unit> = ([main].into_iter().chain(others.iter().map(String::as_str)))
        .map(|path| Unit::read(tree, path))
        .collect();
    let files: Vec<String> = used(&units).map(|unit| named_for_its_class(tree, unit)).collect();

    let classes = format!("{OWN_FOLDER}/classes");
    let jars =
        tree.select(|path| paths::extension(path) == "jar" && !programs::is_third_party(path));
    let folders = resource_folders(tree, main, &units[0].package);
    let class_path: Vec<&str> =
        [&*classes].into_iter().chain(jars.iter().chain(&folders).map(String::as_str)).collect();
    let class_path = class_path.join(LIST_SEPARATOR);
    // Classes from the student's own machine may be for a newer Java.
    tree.select(|path| paths::extension(path) == "class").iter().for_each(|path| tree.remove(path));

    let mut compile = vec!["javac".to_owned()];
    compile.extend(JAVA_OPTIONS.iter().map(|option| format!("-J{option}")));
    let options = ["-encoding", "UTF-8", "-proc:none", "-d", &classes, "-cp", &class_path];
    compile.extend(options.into_iter().chain(["-sourcepath", ""]).map(str::to_owned));
    // Without this, each kind of string concatenation takes tens of milliseconds on its first use,
    // every time the bot starts.
    compile.push("-XDstringConcat=inline".to_owned());
    compile.extend(files.iter().map(|file| format!("./{file}")));

    let class = units[0].main_class.as_deref().filter(|class| !class.is_empty());
    let class = class.unwrap_or(paths::stem(main));
    let class = format!("{}.{class}", units[0].package).trim_start_matches('.').to_owned();
    let summary = format!("Java: {}", some_of(&files));
    let run = vec!["java".to_owned(), "-cp".to_owned(), class_path, class];
    Ok(Recipe::new(summary, Some(Build::Compile(compile)), run))
}

/// Returns the folders to put on the class path for `getResource`. An IDE would copy resources from
/// these folders to the classes.
fn resource_folders(tree: &mut Tree, main: &str, package: &str) -> Vec<String> {
    let (beside, package) = (paths::parent(main), package.replace('.', "/"));
    let root = format!("/{beside}").strip_suffix(&format!("/{package}")).map(str::to_owned);
    let mut folders = Vec::new();
    for above in [""].into_iter().chain(paths::folders_of(main)) {
        let usual = ["src/main/resources", "resources", "res"].map(|it| paths::join(above, it));
        folders.extend(usual.into_iter().filter(|it| tree.under(it).next().is_some()));
    }
    if root.is_none() && !package.is_empty() {
        // A course site has flattened the folders, so copy the resources to where the package
        // expects them.
        let copies = format!("{OWN_FOLDER}/resources");
        let is_resource = |path: &str| {
            paths::parent(path) == beside && programs::Language::by_extension(path).is_none()
        };
        for path in tree.select(is_resource) {
            let copy = format!("{copies}/{package}/{}", paths::file_name(&path));
            // This fails only if the package's name is invalid, which the compiler will report.
            let _ = tree.add(&copy, &tree.bytes(&path).to_vec()[..]);
        }
        folders.push(copies);
    }
    folders
        .extend([beside.to_owned(), root.unwrap_or_default().trim_start_matches('/').to_owned()]);
    folders.retain(|folder| !folder.is_empty());
    folders.push(".".to_owned());
    folders
}

/// Returns the first unit, and every unit whose types it mentions directly or indirectly.
fn used(units: &[Unit]) -> impl Iterator<Item = &Unit> {
    let mut homes: HashMap<&str, Vec<&Unit>> = HashMap::new();
    for unit in units {
        unit.types.iter().for_each(|name| homes.entry(name).or_default().push(unit));
    }
    let mut used = vec![&units[0]];
    let mut declared = HashSet::new();
    declared.extend(units[0].types.iter().map(|name| (&units[0].package, name)));
    let mut next = 0;
    while let Some(&user) = used.get(next) {
        for word in &user.words {
            let mut candidates = homes.remove(word.as_str()).unwrap_or_default();
            candidates.sort_by_key(|unit| paths::stem(&unit.path) != word);
            for unit in candidates {
                if !declared.contains(&(&unit.package, word)) {
                    declared.extend(unit.types.iter().map(|name| (&unit.package, name)));
                    used.push(unit);
                }
            }
        }
        next += 1;
    }
    used.into_iter()
}

/// Renames a file after its public class, and returns the new path. Javac requires that, but
/// browsers and course sites often rename uploads.
fn named_for_its_class(tree: &mut Tree, unit: &Unit) -> String {
    let name = format!("{}.java", unit.public_type.as_deref().unwrap_or(paths::stem(&unit.path)));
    let path = paths::join(paths::parent(&unit.path), &name);
    if tree.has(&path) {
        return unit.path.clone();
    }
    let text = tree.bytes(&unit.path).to_vec();
    tree.remove(&unit.path);
    tree.set(&path, text);
    path
}

pub fn check_jar(tree: &Tree, jar: &str) -> Result<()> {
    let mut zip = zip::ZipArchive::new(Cursor::new(tree.bytes(jar)))
        .map_err(|error| reject!("{jar} is damaged, or is no jar at all ({error})"))?;
    let mut manifest = Vec::new();
    if let Ok(file) = zip.by_name("META-INF/MANIFEST.MF") {
        // Ignore a read error: a partial manifest is enough for this check.
        let _ = file.take(1 << 20).read_to_end(&mut manifest);
    }
    if decode(&manifest).to_ascii_lowercase().contains("main-class:") {
        return Ok(());
    }
    Err(reject!("{jar} names no Main-Class; make it with `jar cfe bot.jar Bot *.class`"))
}
