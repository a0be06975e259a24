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
/// The first Java in which `main` needs neither a class around it nor arguments.
const SIMPLE_MAIN_SINCE: u32 = 25;
/// A class file's major version is this much greater than that of its Java.
const CLASS_VERSION_OFFSET: u32 = 44;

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
    /// Whether `main` is outside any class. The file is then a class itself, and is named after it.
    is_compact: bool,
    /// Whether it has the `main` that every Java can start, which takes the arguments.
    has_classic_main: bool,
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
            if let ["void", "main", "(", next, ..] = tokens[place..] {
                unit.is_compact |= open.is_empty();
                unit.has_classic_main |= !open.is_empty() && next != ")";
            }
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
        if unit.is_compact {
            // The types that it declares are members of its own class.
            (unit.public_type, unit.main_class) = (None, None);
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
    let class = class.unwrap_or(paths::stem(&files[0]));
    let class = format!("{}.{class}", units[0].package).trim_start_matches('.').to_owned();
    let summary = format!("Java: {}", some_of(&files));
    let run = vec!["java".to_owned(), "-cp".to_owned(), class_path, class];
    let has_main = units[0].is_compact || units[0].main_class.is_some();
    let needs_java =
        (has_main && !units[0].has_classic_main).then_some(("javac", SIMPLE_MAIN_SINCE));
    Ok(Recipe { needs_java, ..Recipe::new(summary, Some(Build::Compile(compile)), run) })
}

/// Puts the starter's `helpers` into the package of `bot`, since a class
/// in a package cannot use one that is in none.
pub fn share_package(tree: &mut Tree, bot: &str, helpers: &[String]) {
    let package = Unit::read(tree, bot).package;
    for helper in helpers.iter().filter(|_| !package.is_empty()) {
        if Unit::read(tree, helper).package.is_empty() {
            // No line is added, so that the compiler's line numbers still fit the student's copy.
            let text = format!("package {package}; {}", tree.text(helper));
            tree.set(helper, text);
        }
    }
}

/// The reason for a failed build, if the compiler missed a package and a build tool was to fetch it.
pub fn missing_dependency(tree: &Tree, output: &str) -> Option<String> {
    let mut said = output.lines().filter_map(|line| line.split_once("error: package "));
    let package = said.find_map(|(_, rest)| rest.strip_suffix(" does not exist"))?;
    let is_manifest = |path: &&str| {
        matches!(paths::file_name(path), "pom.xml" | "build.gradle" | "build.gradle.kts")
    };
    let manifest = tree.paths().find(is_manifest)?;
    Some(format!(
        "it needs the package {package}, but Maven and Gradle are not run, so the dependencies in \
         {manifest} are not fetched; hand in their jars with the sources, or only one jar that \
         holds the bot and all that it needs"
    ))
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
    let stem = paths::stem(&unit.path);
    // A compact file's name becomes that of its class. No student's class has a `$` in its name.
    let class = if unit.is_compact { "Compact$Main" } else { stem };
    let is_class_name = stem.starts_with(char::is_uppercase) && stem.chars().all(source::is_word);
    let class = if is_class_name && !unit.types.iter().any(|it| it == stem) { stem } else { class };
    let name = format!("{}.java", unit.public_type.as_deref().unwrap_or(class));
    let path = paths::join(paths::parent(&unit.path), &name);
    if tree.has(&path) {
        return unit.path.clone();
    }
    let text = tree.bytes(&unit.path).to_vec();
    tree.remove(&unit.path);
    tree.set(&path, text);
    path
}

/// Fails unless the jar can be started. Returns the version of Java that its main class was compiled
/// for, if that can be read.
pub fn check_jar(tree: &Tree, jar: &str) -> Result<Option<u32>> {
    let mut zip = zip::ZipArchive::new(Cursor::new(tree.bytes(jar)))
        .map_err(|error| reject!("{jar} is damaged, or is no jar at all ({error})"))?;
    let mut manifest = Vec::new();
    if let Ok(file) = zip.by_name("META-INF/MANIFEST.MF") {
        // Ignore a read error: a partial manifest is enough for this check.
        let _ = file.take(1 << 20).read_to_end(&mut manifest);
    }
    let manifest = decode(&manifest);
    let mut fields = manifest.lines().filter_map(|line| line.split_once(':'));
    let (_, class) =
        fields.find(|(key, _)| key.eq_ignore_ascii_case("main-class")).ok_or_else(|| {
            reject!("{jar} names no Main-Class; make it with `jar cfe bot.jar Bot *.class`")
        })?;
    let mut head = [0; 8];
    let file = zip.by_name(&format!("{}.class", class.trim().replace('.', "/")));
    let was_read = file.is_ok_and(|mut file| file.read_exact(&mut head).is_ok());
    let major = u32::from(u16::from_be_bytes([head[6], head[7]]));
    Ok(major.checked_sub(CLASS_VERSION_OFFSET).filter(|_| was_read))
}
