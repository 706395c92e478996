//! The server of `exeunt open`, as its page talks to it. `tests/browser` uses the page itself.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::program::{command, run_in};

struct Server {
    child: Child,
    folder: TempDir,
    host: String,
    token: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Server {
    fn open(line: &str, files: &[(&str, &[u8])]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, content) in files {
            fs::write(folder.path().join(name), content).unwrap();
        }
        let mut program = command();
        program
            .current_dir(&folder)
            .args(["open", "--no-browser"])
            .args(line.split_whitespace());
        let mut child = program.spawn().unwrap();
        let mut address = String::new();
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut address)
            .unwrap();
        let parts: Vec<&str> = address.split('/').collect();
        assert!(parts[2].starts_with("127.0.0.1:"), "{address}");
        Self {
            child,
            folder,
            host: parts[2].to_owned(),
            token: parts[3].to_owned(),
        }
    }

    /// The status and the body of the answer.
    fn exchange(&self, head: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(stream, "{head}\r\nConnection: close\r\n\r\n{body}").unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        (
            answer[9..12].parse().unwrap(),
            answer.split_once("\r\n\r\n").unwrap().1.to_owned(),
        )
    }

    fn head(&self, method: &str, path: &str) -> String {
        format!(
            "{method} /{}/{path} HTTP/1.1\r\nHost: {}",
            self.token, self.host
        )
    }

    fn get(&self, path: &str) -> Value {
        serde_json::from_str(&self.exchange(&self.head("GET", path), "").1).unwrap()
    }

    fn post(&self, path: &str, body: &Value) -> (u16, String) {
        let body = body.to_string();
        let head = format!(
            "{}\r\nContent-Type: application/json\r\nContent-Length: {}",
            self.head("POST", path),
            body.len()
        );
        self.exchange(&head, &body)
    }

    fn state_when(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let mut state = self.get("state/0");
        while !state["progress"].is_null() || !is_wanted(&state) {
            let next = self.get(&format!("state/{}", state["version"]));
            assert_ne!(
                next["version"], state["version"],
                "nothing more happens: {state}"
            );
            state = next;
        }
        state
    }

    fn settled(&self) -> Value {
        self.state_when(|_| true)
    }

    fn headline(&self) -> String {
        self.settled();
        self.get("view")["headline"].as_str().unwrap().to_owned()
    }

    fn edit(&self, edits: Value) -> (u16, String) {
        self.post(
            "command",
            &json!({ "do": "edit", "revision": self.settled()["revision"], "edits": edits }),
        )
    }

    fn tell(&self, what: &str) -> u16 {
        self.settled();
        self.post("command", &json!({ "do": what })).0
    }

    fn file(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}

/// What a file holds once some edits are saved.
fn saved(name: &str, text: &str, edits: Value) -> String {
    let server = Server::open(name, &[(name, text.as_bytes())]);
    let (status, body) = server.edit(edits);
    assert_eq!((status, server.tell("save")), (200, 200), "{body}");
    server.file(name)
}

#[test]
fn only_the_page_with_the_token_is_answered() {
    let server = Server::open("maze.txt", &[("maze.txt", b"@.^")]);
    let other = Server::open("maze.txt", &[("maze.txt", b"@.^")]);
    assert!(server.token.len() == 32 && server.token != other.token);
    let (host, good) = (&server.host, server.head("GET", ""));
    let cases = [
        (good.clone(), 200),
        (format!("{good}\r\nOrigin: http://{host}"), 200),
        (format!("{good}\r\nOrigin: http://example.test"), 403),
        (format!("{good}\r\nOrigin: null"), 403),
        (good.replace(host, "example.test"), 403),
        (good.replace(&format!("\r\nHost: {host}"), ""), 403),
        (good.replace(&server.token, &other.token), 403),
        (good.replace(&server.token, &server.token[..31]), 403),
        (format!("GET / HTTP/1.1\r\nHost: {host}"), 403),
        (server.head("GET", "maze.txt"), 404),
        (server.head("GET", "script/../maze.txt"), 404),
        (
            server.head("POST", "command") + "\r\nContent-Length: 99999999999",
            413,
        ),
    ];
    for (head, status) in cases {
        assert_eq!(server.exchange(&head, "").0, status, "{head}");
    }
    assert_eq!(server.post("command", &json!({ "do": "nothing" })).0, 422);
}

#[test]
fn an_edit_names_no_file_that_was_not_opened() {
    let plan = fs::read("examples/library/ground.png").unwrap();
    let server = Server::open("a.png", &[("a.png", &plan), ("b.png", &plan)]);
    let floor = |image: &str| json!([{ "do": "insert", "path": [], "key": "floors", "index": 1, "value": format!("{{ image = '{image}' }}") }]);
    let (status, why) = server.edit(floor("b.png"));
    assert!(
        status == 409 && why.contains("b.png is not among the files"),
        "{why}"
    );
    for text in [
        "drawing = 'b.dxf'",
        "project = 'b'",
        "rules = [{ to = { map = '../b.tmx' } }]",
    ] {
        assert_eq!(
            server.edit(json!([{ "do": "retype", "text": text }])).0,
            409,
            "{text}"
        );
    }
    assert_eq!(server.edit(floor("a.png")).0, 200);
}

#[test]
fn a_scenario_about_something_else_is_left_alone() {
    let plan = fs::read("examples/library/ground.png").unwrap();
    let server = Server::open("a.png", &[("a.png", &plan), ("a.toml", b"mine = true")]);
    assert_eq!(server.tell("save"), 200);
    assert!(
        server.file("a.toml") == "mine = true"
            && server.file("a-2.toml").contains("image = \"a.png\"")
    );
}

#[test]
fn a_file_that_has_changed_on_disk_is_not_written_over() {
    let server = Server::open("maze.txt --threads 1", &[("maze.txt", b"@..^")]);
    let wall = json!([{ "do": "paint", "floor": 0, "cells": [[1, 0]], "glyph": "#" }]);
    assert_eq!(server.edit(wall.clone()).0, 200);
    fs::write(server.folder.path().join("maze.txt"), "@...^").unwrap();
    assert_eq!(
        (server.tell("save"), server.file("maze.txt")),
        (409, "@...^".to_owned())
    );
    assert_eq!(server.tell("reload"), 200);
    assert!(server.headline().contains("4 steps"));
    server.tell("undo");
    assert_eq!(server.settled()["document"]["text"], "@#.^");
    // Another tab may show an older text.
    assert_eq!(
        server
            .post(
                "command",
                &json!({ "do": "edit", "revision": 0, "edits": wall })
            )
            .0,
        409
    );
}

#[test]
fn the_verdict_follows_a_tileset_that_is_saved() {
    let files = ["objects.tmx", "things.tsx", "key.tx", "rules.toml"]
        .map(|name| (name, fs::read(format!("tests/levels/{name}")).unwrap()));
    let server = Server::open(
        "objects.tmx --rules rules.toml",
        &files.each_ref().map(|(name, bytes)| (*name, &bytes[..])),
    );
    let printed = run_in(
        server.folder.path(),
        "check objects.tmx --rules rules.toml",
        "",
    )
    .out;
    assert!(printed.contains(&server.headline()), "{printed}");
    fs::write(server.folder.path().join("things.tsx"), "<tileset").unwrap();
    let state = server.state_when(|state| state["problem"].is_string());
    assert!(
        state["problem"].as_str().unwrap().contains("things.tsx")
            && printed.contains(&server.headline())
    );
    fs::write(server.folder.path().join("things.tsx"), &files[1].1).unwrap();
    server.state_when(|state| state["problem"].is_null());
}

#[test]
fn entries_of_a_list_keep_their_comments() {
    let text = "\u{feff}# Head\r\nrooms = [  # all\r\n  # About a\r\n  { name = 'a' },  # one\r\n  { name = 'b', count = 1 }  # two\r\n]\r\nspeed = 1  # slow\r\n";
    let edited = |edit: Value| saved("s.toml", text, json!([edit]));
    assert_eq!(
        edited(
            json!({ "do": "insert", "path": [], "key": "rooms", "index": 2, "value": "{ name = 'c' }" })
        ),
        text.replace("1 }  # two\r\n", "1 },  # two\r\n  { name = 'c' },\r\n")
    );
    assert_eq!(
        edited(json!({ "do": "remove", "path": ["rooms"], "index": 0 })),
        text.replace("{ name = 'a' },  # one", "# one")
            .replace("1 }", "1 },")
    );
    assert_eq!(
        edited(json!({ "do": "raise", "path": ["rooms"], "index": 1 })),
        "\u{feff}# Head\r\nrooms = [  # all\r\n  { name = 'b', count = 1 },  # two\r\n  # About a\r\n  { name = 'a' },  # one\r\n]\r\nspeed = 1  # slow\r\n"
    );
    assert_eq!(
        edited(json!({ "do": "set", "path": ["rooms", 0], "key": "count", "value": "3" })),
        text.replace("'a' }", "'a', count = 3 }")
    );
    assert_eq!(
        edited(json!({ "do": "set", "path": [], "key": "speed", "value": "2" })),
        text.replace("speed = 1", "speed = 2")
    );
    assert_eq!(
        edited(json!({ "do": "unset", "path": [], "key": "speed" })),
        text.replace("speed = 1  ", "")
    );
}

#[test]
fn lists_that_are_written_as_tables_stay_so() {
    let text = "cell = 1\n\n# First\n[[rooms]]\nname = 'a'\n\n[rooms.delay]\nmean = 1\n\n# Second\n[[rooms]]\nname = 'b'\n[rooms.delay]\nmean = 2\n\n[limits]\ntravel = 9\n";
    let rooms_after = |edit: Value| {
        let text = saved("s.toml", text, json!([edit]));
        assert!(
            text.contains("# First") && text.contains("# Second") && !text.contains('{'),
            "{text}"
        );
        json!(text.parse::<toml::Table>().unwrap()["rooms"])
    };
    let [a, b] =
        [("a", 1), ("b", 2)].map(|(name, mean)| json!({ "name": name, "delay": { "mean": mean } }));
    for index in 0..3 {
        let mut rooms = vec![a.clone(), b.clone()];
        rooms.insert(index, json!({ "name": "c" }));
        assert_eq!(
            rooms_after(
                json!({ "do": "insert", "path": [], "key": "rooms", "index": index, "value": "{ name = 'c' }" })
            ),
            json!(rooms)
        );
    }
    assert_eq!(
        rooms_after(json!({ "do": "raise", "path": ["rooms"], "index": 1 })),
        json!([b, a])
    );
    assert_eq!(
        rooms_after(json!({ "do": "remove", "path": ["rooms"], "index": 0 })),
        json!([b])
    );
    assert_eq!(
        rooms_after(json!({ "do": "remove", "path": ["rooms"], "index": 1 })),
        json!([a])
    );
}

#[test]
fn a_grid_is_drawn_on_as_it_is_written() {
    let paint = |floor: u32, cell: [u32; 2], glyph: &str| json!([{ "do": "paint", "floor": floor, "cells": [cell], "glyph": glyph }]);
    assert_eq!(
        saved("g.txt", "\n  @,.,.\n  .,.,↑\n", paint(0, [1, 1], "a")),
        "\n  @,.,.\n  .,a,↑\n"
    );
    assert_eq!(
        saved("g.txt", "@..^\n.#\n", paint(0, [2, 1], ".")),
        "@..^\n.#.#\n"
    );
    assert_eq!(saved("g.txt", "@..^", paint(0, [9, 9], "#")), "@..^");
    let scenario =
        "[[floors]]\ngrid = '''\n @.^\n'''  # low\n\n[[floors]]\ngrid = '''\n  ..\n'''\n";
    assert_eq!(
        saved("s.toml", scenario, paint(1, [1, 0], "#")),
        scenario.replace("  ..", "  #.")
    );
}

#[test]
fn a_cell_tells_of_its_things_and_their_rules() {
    let files = [
        ("crypt.tmx", "examples/crypt.tmx"),
        ("r.toml", "examples/rules/crypt.toml"),
    ]
    .map(|(name, path)| (name, fs::read(path).unwrap()));
    let server = Server::open(
        "crypt.tmx --rules r.toml",
        &files.each_ref().map(|(name, bytes)| (*name, &bytes[..])),
    );
    server.settled();
    let first_on = |at: Value| {
        serde_json::from_str::<Value>(&server.post("things", &at).1).unwrap()[0].clone()
    };
    let (door, wall) = (first_on(json!([3, 2, 0])), first_on(json!([3, 1, 0])));
    assert_eq!(
        (&door["title"], &door["rules"]),
        (&json!("entity LockedDoor"), &json!([3]))
    );
    assert_eq!(
        (&wall["selectors"][1][1], &wall["rules"]),
        (&json!({ "tile": "Wall" }), &json!([4]))
    );
    assert_eq!(first_on(json!([4000000000u32, 1, 9])), Value::Null);
}

#[test]
fn what_cannot_be_opened_is_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.png", "b.ifc"] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    for (line, words) in [
        ("", "exeunt.toml"),
        ("none.png", "cannot read none.png"),
        ("-", "standard input"),
        ("a.png b.ifc", "no mix"),
    ] {
        let ran = run_in(folder.path(), &format!("open --no-browser {line}"), "");
        assert!(
            ran.code == 2 && ran.out.is_empty() && ran.err.contains(words),
            "{line}: {}",
            ran.err
        );
    }
}

#[cfg(feature = "cad")]
#[test]
fn a_model_is_parsed_again_when_it_or_what_is_ignored_changes() {
    let model = fs::read_to_string("examples/drawings/school.ifc").unwrap();
    let server = Server::open(
        "school.ifc --density 0.4",
        &[("school.ifc", model.as_bytes())],
    );
    assert!(server.headline().contains("206 people are out in 117 s"));
    server.edit(json!([{ "do": "set", "path": [], "key": "ignore", "value": "['IfcStair*']" }]));
    assert!(server.headline().starts_with("Trapped"));
    server.tell("undo");
    assert!(server.headline().contains("117 s"));
    let view = server.settled()["view"].as_u64();
    fs::write(
        server.folder.path().join("school.ifc"),
        model.replace("Staff room", "Music room"),
    )
    .unwrap();
    server.state_when(|state| state["view"].as_u64() > view);
    assert!(
        server.get("view")["panel"]
            .as_str()
            .unwrap()
            .contains("Music room")
    );
}
