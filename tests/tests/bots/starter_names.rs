//! The public names in the files that `dealer new` writes beside the one that a student edits.

use std::fs;

use dealer_tests::{Run, Scratch, in_checkout, parrot, require};

use crate::{starters::GAMES, surface::assert_promised};

/// Stands for the starter of a game that has its own referee.
const ANY_GAME: &str = "any-game";

/// Loaded before the bot. It lists what each file exports, and what the view holds after a game.
const JAVASCRIPT_NAMES: &str = r#"
const note = (name) => require("fs").appendFileSync("names", name + "\n");
function methods(path, prototype) {
  for (; prototype !== Object.prototype; prototype = Object.getPrototypeOf(prototype)) {
    for (const key of Object.getOwnPropertyNames(prototype)) {
      if (key !== "constructor") note(`${path}.${key}`);
    }
  }
}
function fields(path, object) {
  for (const [key, value] of Object.entries(object)) {
    note(`${path}.${key}`);
    contents(`${path}.${key}`, value);
  }
}
function contents(path, value) {
  if (Array.isArray(value)) value.forEach((item) => contents(`${path}[]`, item));
  else if (value?.constructor === Object) fields(path, value);
  else if (value instanceof Object) methods(path, Object.getPrototypeOf(value));
}
for (const file of process.env.FILES.split(" ")) {
  for (const [name, item] of Object.entries(require(`./${file}`))) {
    note(`${file} ${name}`);
    if (item.prototype) methods(`${file} ${name}`, item.prototype);
  }
}
const own = process.env.FILES.split(" ").find((file) => file.endsWith("game.js"));
require(`./${own}`).Bot.prototype.gameEnd = (view) => fields(`${own} View`, view);
"#;

/// `names` is given a starter, its game and its helper files, and gives lines of `FILE NAME`.
fn hold(language: &str, edited: &str, names: fn(&Scratch, &str, &[String]) -> Vec<String>) {
    let mut found = Vec::new();
    for game in GAMES.into_iter().chain([ANY_GAME]) {
        let scratch = Scratch::default();
        let referee = format!("'{}'", in_checkout("example-games/dilemma/referee.py"));
        let option = if game == ANY_GAME { &referee } else { game };
        scratch.dealer(&format!("new {language} . --game {option}")).exits(0);
        let files = fs::read_dir(scratch.path("")).unwrap();
        let files = files.map(|file| file.unwrap().file_name().into_string().unwrap());
        let files: Vec<String> = files.filter(|file| file != edited).collect();
        let lines = names(&scratch, game, &files).into_iter().chain(files);
        found.extend(lines.map(|line| format!("starter {language} {game} {line}")));
    }
    assert_promised(&found, |line| line.starts_with(&format!("starter {language} ")));
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_' && letter != '$')
        .filter(|word| !word.is_empty())
}

fn javascript_names(scratch: &Scratch, game: &str, files: &[String]) -> Vec<String> {
    let read = |file: &str| fs::read_to_string(in_checkout(&format!("tests/fixtures/{file}")));
    let messages = match game {
        ANY_GAME => read("1-referee/seat.jsonl").unwrap(),
        _ => parrot(scratch, &read(&format!("1-{game}/conversation.txt")).unwrap())[0].clone(),
    };
    scratch.write("messages", messages).write("names.js", JAVASCRIPT_NAMES);
    let mut node = scratch.program("node");
    node.args(["--require", "./names.js", "bot.js"]).env("FILES", files.join(" "));
    node.stdin(fs::File::open(scratch.path("messages")).unwrap());
    Run::from(node.output().unwrap()).exits(0);
    scratch.read("names").lines().map(str::to_owned).collect()
}

/// What is public or protected, since a bot extends these classes.
fn java_names(scratch: &Scratch, _game: &str, files: &[String]) -> Vec<String> {
    let mut javac = scratch.program("javac");
    Run::from(javac.args(["-d", "classes"]).args(files).output().unwrap()).exits(0);
    let classes = fs::read_dir(scratch.path("classes")).unwrap().map(|file| file.unwrap().path());
    let mut javap = scratch.program("javap");
    let listed = Run::from(javap.arg("-protected").args(classes).output().unwrap()).exits(0).stdout;
    let (mut names, mut file, mut class) = (Vec::new(), "", None);
    for line in listed.lines() {
        if let Some(quoted) = line.strip_prefix("Compiled from ") {
            file = quoted.trim_matches('"');
        } else if line.ends_with('{') {
            let name = words(line).skip_while(|word| !["class", "interface"].contains(word)).nth(1);
            class = name.filter(|_| line.starts_with("public ")).map(|it| it.replace('$', "."));
            names.extend(class.iter().map(|class| format!("{file} {class}")));
        } else if let (Some(class), Some((head, _))) = (&class, line.split_once(['(', ';'])) {
            // A field and a method may share a name.
            let call = if line.contains('(') { "()" } else { "" };
            names.push(format!("{file} {class}.{}{call}", words(head).next_back().unwrap()));
        }
    }
    names
}

/// The names in a declaration such as `int a, b[2]`, `int f(int x)` or `int (*f)(int x)`.
fn declared(declaration: &str) -> Vec<&str> {
    let head = match declaration.split_once('(') {
        Some((_, rest)) if rest.starts_with('*') => rest.split(')').next().unwrap(),
        Some((head, _)) => head,
        None => declaration,
    };
    head.split(',').filter_map(|part| words(part.split('[').next()?).next_back()).collect()
}

/// What the headers declare, which is all that a bot can see.
fn c_names(scratch: &Scratch, _game: &str, files: &[String]) -> Vec<String> {
    let mut names = Vec::new();
    for file in files.iter().filter(|file| file.ends_with(".h")) {
        let text = scratch.read(file);
        let text: String =
            text.split("/*").map(|part| part.split_once("*/").map_or(part, |it| it.1)).collect();
        let (directives, code): (Vec<_>, Vec<_>) = text.lines().partition(|it| it.starts_with('#'));
        // An include guard has no value.
        let macros =
            directives.iter().filter_map(|it| it.strip_prefix("#define ")?.split_once(' '));
        names.extend(macros.map(|(name, _)| format!("{file} {name}")));
        let code = code.join(" ");
        let mut rest = code.as_str();
        while let Some((declaration, after)) = rest.split_once(';') {
            if declaration.contains('{') {
                let (members, tail) = rest.split_once('{').unwrap().1.split_once('}').unwrap();
                let (name, after) = tail.split_once(';').unwrap();
                let (name, members) = (name.trim(), members.split(';').flat_map(declared));
                names.push(format!("{file} {name}"));
                names.extend(members.map(|member| format!("{file} {name}.{member}")));
                rest = after;
            } else {
                names.extend(declared(declaration).iter().map(|name| format!("{file} {name}")));
                rest = after;
            }
        }
    }
    names
}

/// What a class that extends `Player` can see. Each declaration starts a line, at a known indent.
fn cpp_names(scratch: &Scratch, _game: &str, files: &[String]) -> Vec<String> {
    let mut names = Vec::new();
    for file in files {
        let (mut class, mut is_visible) = (String::new(), true);
        for line in scratch.read(file).lines() {
            let code = line.split("//").next().unwrap().trim_end();
            let head = code.split(['(', '=', ';', '{']).next().unwrap();
            match (code, words(head).next(), words(head).next_back()) {
                ("namespace wire {", ..) => (class, is_visible) = ("wire".to_owned(), false),
                _ if line.starts_with("}  // namespace") => class.clear(),
                _ if class == "wire" => {}
                ("};", ..) => (class, is_visible) = (String::new(), true),
                ("public:" | "protected:" | "private:", ..) => is_visible = code != "private:",
                (_, Some("template" | "friend"), _) | (_, _, None) => {}
                (_, Some(kind @ ("class" | "struct")), _) => {
                    (class, is_visible) =
                        (words(head).nth(1).unwrap().to_owned(), kind == "struct");
                    names.push(format!("{file} {class}"));
                }
                (.., Some(name)) => match (code.len() - code.trim_start().len(), &*class) {
                    (0, "") if !code.starts_with('#') => names.push(format!("{file} {name}")),
                    (4, class) if is_visible && !class.is_empty() && name != class => {
                        names.push(format!("{file} {class}.{name}"));
                    }
                    _ => {}
                },
            }
        }
    }
    names
}

/// The names that start with a capital letter.
fn go_names(scratch: &Scratch, _game: &str, files: &[String]) -> Vec<String> {
    let mut names = Vec::new();
    for file in files {
        let mut owner = String::new();
        for line in scratch.read(file).lines() {
            let name = match words(line.split("//").next().unwrap()).collect::<Vec<_>>()[..] {
                ["func", _, owner, name, ..] if line.starts_with("func (") => {
                    format!("{owner}.{name}")
                }
                ["func" | "type" | "const" | "var", name, ..] if !line.starts_with('\t') => {
                    owner = if line.ends_with("struct {") { name } else { "" }.to_owned();
                    name.to_owned()
                }
                [field, ..] => format!("{owner}.{field}"),
                [] => continue,
            };
            if name.split('.').all(|part| part.starts_with(char::is_uppercase)) {
                names.push(format!("{file} {name}"));
            }
        }
    }
    names
}

#[test]
fn cpp() {
    hold("cpp", "bot.cpp", cpp_names);
}

#[test]
fn go() {
    hold("go", "bot.go", go_names);
}

#[test]
fn javascript() {
    if require("node", "apt install nodejs").is_some() {
        hold("javascript", "bot.js", javascript_names);
    }
}

#[test]
fn java() {
    if require("javac", "apt install default-jdk-headless").is_some() {
        hold("java", "Bot.java", java_names);
    }
}

#[test]
fn c() {
    hold("c", "bot.c", c_names);
}
