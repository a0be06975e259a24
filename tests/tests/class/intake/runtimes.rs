//! Sound submissions under unusual runtimes, for which small scripts stand in.

#![cfg(target_os = "linux")]

use std::{env, fs, os::unix::fs::PermissionsExt};

use dealer_tests::{Run, Scratch, has_sandbox, require};

const CALM: &str = "--timeout 60 --startup-timeout 60";
const CLASS: &str = "tournament in --bot builtin:naive --bot builtin:logic --games-per-bot 3 --no-sandbox --out run";

/// Runs the dealer with these shell scripts first on its PATH.
fn with_tools(scratch: &Scratch, tools: &[(&str, &str)], arguments: &str) -> Run {
    for (name, script) in tools {
        let path = format!("tools/{name}");
        scratch.write(&path, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(scratch.path(&path), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", scratch.path("tools").display(), env::var("PATH").unwrap());
    scratch.command(arguments).env("PATH", path).output().unwrap().into()
}

fn starter(language: &str) -> Scratch {
    let scratch = Scratch::default();
    scratch.dealer(&format!("new {language} in/ada")).exits(0);
    scratch
}

#[test]
fn a_runtime_that_is_too_old_or_only_a_stub_postpones_the_submission() {
    let node = |version| {
        format!("[ $1 = --version ] && echo v{version} || {{ echo SyntaxError >&2; exit 1; }}")
    };
    let stub = "echo 'Unable to locate a Java Runtime.' >&2; exit 1";
    for (language, tools, cause) in [
        ("javascript", vec![("node", &*node("12.22.9"))], "`node` is version 12.22.9"),
        ("java", vec![("java", stub), ("javac", stub)], "does not work on this host"),
    ] {
        let run = with_tools(&starter(language), &tools, CLASS).exits(1).says(cause);
        assert!(!run.stderr.contains("excluded"), "{}", run.stderr);
    }
    with_tools(&starter("javascript"), &[("node", &node("22.1.0"))], CLASS).says("ada is excluded");
}

#[test]
fn a_compact_java_file_is_started_by_a_name_that_java_accepts() {
    let scratch = Scratch::default();
    let main = "void main() {}";
    scratch.write("renamed/my-bot.java", main);
    scratch.write("record/Bot.java", format!("public int one() {{}} record Card() {{}} {main}"));
    let javac =
        |version| format!("echo javac {version}; for file; do :; done; echo $file > compiled");
    let java = "for class; do :; done; echo \"runs $class of $(cat compiled)\" >&2; exit 1";
    let java = format!("[ $1 = -version ] && echo 25 && exit; {java}");
    let play = |bot: &str, version| {
        let tools = [("javac", &*javac(version)), ("java", &java)];
        with_tools(&scratch, &tools, &format!("1 ./{bot} builtin:naive {CALM}"))
    };
    play("record", 17).exits(1).says("install 25 or later");
    play("record", 25).says("runs Bot of ./Bot.java");
    play("renamed", 25).says("runs Compact$Main of ./Compact$Main.java");
}

#[test]
fn a_java_starter_plays_from_a_package_and_a_missing_dependency_is_explained() {
    let Some(_) = require("javac", "install a JDK") else { return };
    let scratch = starter("java");
    let packaged = format!("package edu.bots;\n{}", scratch.read("in/ada/Bot.java"));
    scratch.write("alone/src/edu/bots/Bot.java", &packaged).write("in/ada/Bot.java", &packaged);
    scratch.dealer(&format!("1 ./alone ./in/ada {CALM}")).exits(0);

    let main = "import com.google.gson.Gson; class Main { public static void main(String[] a) {} }";
    scratch.write("maven/pom.xml", "<project/>").write("maven/src/main/java/Main.java", main);
    scratch.dealer("check ./maven").says("package com.google.gson").says("hand in their jars");
}

#[test]
fn kotlin_and_c_sharp_are_told_what_to_hand_in() {
    let scratch = Scratch::default();
    scratch.write("kotlin/build/A.class", "x").write("kotlin/src/Main.kt", "fun main() {}");
    scratch.dealer("check ./kotlin").says("-include-runtime");
    scratch.write("sharp/Bin/bot.exe", "MZ").write("sharp/Program.cs", "class Program {}");
    scratch.dealer("check ./sharp").says("dotnet publish");
}

/// The Python starter, with `prelude` before it and `first` run before it plays.
fn python_bot(prelude: &str, first: &str) -> Scratch {
    let scratch = starter("python");
    let bot = scratch.read("in/ada/bot.py").replace("    run(", &format!("    {first}\n    run("));
    scratch.write("in/ada/bot.py", format!("{prelude}\n{bot}"));
    scratch
}

#[test]
fn the_sdk_accepts_the_built_in_functions_of_pypy() {
    let prelude = "class Builtin:\n    __code__ = object()";
    python_bot(prelude, "MyBot.helper = Builtin()")
        .dealer(&format!("1 ./in/ada builtin:naive {CALM}"))
        .exits(0);
}

#[test]
fn multiprocessing_works_confined_and_what_cannot_is_named() {
    const PRELUDE: &str = "
import concurrent.futures, multiprocessing, multiprocessing.pool
def add(total, queue):
    with total.get_lock(): total.value += 2
    queue.put(3)
def use_it():
    for method in ('fork', 'spawn', 'forkserver'):
        context = multiprocessing.get_context(method)
        with context.Pool(2) as pool: assert pool.map(abs, [-1, -2]) == [1, 2]
        total, queue = context.Value('i', 1), context.Queue()
        context.Process(target=add, args=(total, queue)).start()
        assert (queue.get(), total.value) == (3, 3)
    with multiprocessing.pool.ThreadPool(2) as pool: assert pool.map(abs, [-1]) == [1]
    with concurrent.futures.ProcessPoolExecutor(1) as pool: assert pool.submit(abs, -1).result() == 1
";
    let manager = python_bot("import multiprocessing", "multiprocessing.Manager()");
    manager.dealer(&format!("check ./in/ada {CALM}")).exits(0).says("may fail in a tournament");
    if has_sandbox() {
        let play = format!("1 ./in/ada builtin:naive --sandbox {CALM}");
        python_bot(PRELUDE, "use_it()").dealer(&play).exits(0);
        manager.dealer(&play).exits(2).says("use its Pool");
    }
}
