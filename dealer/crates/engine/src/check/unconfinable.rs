//! Warns of code that passes an unconfined check, and would then fail in a tournament's sandbox.

use std::path::Path;

use dealer_common::{files::read_text, text::printable};
use walkdir::WalkDir;

use crate::{
    bots::{Bot, BotContext},
    players::UNCONFINABLE_MULTIPROCESSING,
};

const SIGNS: [&str; 3] = ["Manager(", "Listener(", "shared_memory"];
const MAX_SOURCE_BYTES: u64 = 4 << 20;

pub fn warn_of_unconfinable_code(bot: &Bot, context: &BotContext) {
    let (Bot::Resident(program) | Bot::OneShot(program)) = bot else { return };
    let is_unconfinable = |path: &Path| {
        path.extension().is_some_and(|extension| extension == "py")
            && read_text(path, MAX_SOURCE_BYTES).is_ok_and(|text| {
                text.contains("multiprocessing") && SIGNS.iter().any(|sign| text.contains(sign))
            })
    };
    let named = program.readable.iter().filter(|path| path.is_file());
    let mut files = program.home.iter().chain(named).flat_map(WalkDir::new).flatten();
    if context.sandbox.is_none()
        && let Some(file) = files.find(|file| is_unconfinable(file.path()))
    {
        context.runtime.monitor().warn(&format!(
            "{} may fail in a tournament, so check it with --sandbox: {UNCONFINABLE_MULTIPROCESSING}",
            printable(&file.file_name().to_string_lossy())
        ));
    }
}
