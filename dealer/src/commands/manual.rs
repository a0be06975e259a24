//! `dealer completions` and `dealer man`.

use anyhow::Result;
use clap::Command;
use clap_mangen::Man;

use crate::console;

pub fn completions(shell: clap_complete::Shell, mut command: Command) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "dealer", &mut script);
    Ok(console::print(&String::from_utf8_lossy(&script))?)
}

/// One page, with a section for each command.
pub fn man_page(mut command: Command) -> Result<()> {
    command = command.disable_help_subcommand(true);
    command.build();
    let mut page = Vec::new();
    let whole = Man::new(command.clone());
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    whole.render_extra_section(&mut page)?;
    let mut text = String::from_utf8_lossy(&page)
        .replace(".SH EXTRA\nExamples:", ".SH EXAMPLES\n.nf")
        + ".fi\n";
    for subcommand in command.get_subcommands() {
        let (part, mut page) = (Man::new(subcommand.clone()), Vec::new());
        part.render_description_section(&mut page)?;
        part.render_options_section(&mut page)?;
        let body =
            String::from_utf8_lossy(&page).replace(".SH DESCRIPTION\n", "").replace(".SH ", ".SS ");
        text += &format!(".SH \"DEALER {}\"\n{body}", subcommand.get_name().to_uppercase());
    }
    text += ".SH \"EXIT STATUS\"\n0 if the run finished, whatever the bots did; 1 if it could not, or \
             check found a fault; 2 for wrong usage or input; 130 if it was interrupted.\n";
    Ok(console::print(&text)?)
}
