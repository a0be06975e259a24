//! The site behind a real nginx, set up as in the manual, under a path.
#![cfg(unix)]

use std::{
    fs,
    net::{TcpListener, TcpStream},
    process::Child,
};

use dealer_tests::{Run, Scratch, blocks, eventually, in_checkout, require, site::token_of};

use super::{SLEUTH, start};

struct Nginx(Child);

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn location_in_the_manual(upstream: &str) -> String {
    let manual = fs::read_to_string(in_checkout("docs/site.md")).unwrap();
    let (.., block) = blocks(&manual).into_iter().find(|it| it.2.contains("proxy_pass")).unwrap();
    block.replace("location /", "location /ladder/").replace("127.0.0.1:8080", upstream)
}

#[test]
fn behind_nginx_links_lead_to_the_path_and_a_refused_upload_gets_its_reason() {
    let Some(nginx) = require("nginx", "apt-get install nginx-light") else { return };
    let Some(_) = require("curl", "apt-get install curl") else { return };
    let scratch = Scratch::default();
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let url = format!("http://{address}/ladder/");
    let Some(site) = start(&scratch, &format!("--url {url}")) else { return };
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    let configuration = format!(
        "pid pid; daemon off; master_process off; events {{}}\n\
         http {{ access_log off; {} server {{ listen {address}; {} }} }}",
        folders.map(|it| format!("{it}_temp_path {it};")).concat(),
        location_in_the_manual(&site.host),
    );
    scratch.write("nginx.conf", configuration);
    let mut command = scratch.program(nginx.to_str().unwrap());
    command.arg("-p").arg(scratch.path("")).args(["-e", "nginx.log", "-c", "nginx.conf"]);
    let _nginx = Nginx(command.spawn().unwrap());
    eventually("nginx listens", || TcpStream::connect(address).is_ok());

    let curl = |token: &str, path: &str, more: &[&str]| {
        let mut command = scratch.program("curl");
        command.args(["-sS", "--noproxy", "*", "-w", " status %{http_code}", "-H"]);
        command.arg(format!("Authorization: Bearer {token}")).arg(format!("{url}{path}"));
        Run::from(command.args(more).output().unwrap())
    };
    let organiser = &site.organiser.token;
    curl(organiser, "api/roster", &["--data-binary", "name,id\nAda,1\n"]).prints("status 200");
    let links = curl(organiser, "api/links", &["-d", ""]).prints(&format!(",{url}#sign-in="));
    let ada = token_of(links.stdout.lines().nth(1).unwrap());
    scratch.write("bot.py", SLEUTH).write("bot.zip", vec![0; 7_000_000]);
    curl(&ada, "upload/", &["-T", "bot.py"]).prints("Version 1 works");
    curl(&ada, "api/uploads", &[]).prints(&format!("{url}upload/ -T"));
    curl(organiser, "api/settings", &["-d", "upload_bytes=100000"]).prints("status 200");
    for _ in 0..5 {
        curl("revoked", "upload/", &["-T", "bot.zip"]).prints("status 401");
        curl(&ada, "upload/", &["-T", "bot.zip"]).prints("over the limit").prints("status 413");
    }
}
