//! Each way in which a result can be false, and that `verify` says so.

use exeunt::Options;
use exeunt::verify::{self, Verdict};
use serde_json::{Value, json};

use crate::program::run;

type Forgery = (&'static str, fn(&mut Value));

fn assert_refuted(command: &str, map: &str, forgeries: &[Forgery]) {
    let honest = run(&format!("{command} tests/cases/{map} --json"), "").json();
    for (complaint, forge) in forgeries {
        let mut result = honest.clone();
        forge(&mut result);
        let ran = run(&format!("verify tests/cases/{map} -"), result.to_string());
        assert!(
            ran.code == 1 && ran.out.contains(complaint),
            "{map}: expected `{complaint}`, got {}{}",
            ran.out,
            ran.err
        );
    }
}

fn list(value: &mut Value) -> &mut Vec<Value> {
    value.as_array_mut().unwrap()
}

fn add(value: &mut Value, change: i64) {
    *value = json!(value.as_i64().unwrap() + change);
}

fn path(cells: &[[u32; 2]]) -> Value {
    cells.iter().map(|&[x, y]| json!([x, y, 0])).collect()
}

#[test]
fn false_routes() {
    assert_refuted(
        "route",
        "route/turn-back.txt",
        &[
            ("takes 16, not 15", |route| add(&mut route["time"], -1)),
            ("lower bound", |route| add(&mut route["lower_bound"], 1)),
            ("does not begin", |route| {
                drop(list(&mut route["path"]).remove(0))
            }),
            ("no step joins", |route| {
                drop(list(&mut route["path"]).remove(1))
            }),
            ("without reaching", |route| {
                drop(list(&mut route["path"]).pop())
            }),
            ("needs a key", |route| {
                route["path"] = path(&[[0, 0], [1, 0]])
            }),
            ("a wall", |route| {
                route["path"] = path(&[[0, 0], [0, 1], [1, 1]])
            }),
            ("off the map", |route| {
                route["path"] = path(&[[0, 0], [0, 9]])
            }),
            ("cannot be walked across", |route| {
                list(&mut route["path"]).push(json!([4, 1, 0]))
            }),
            ("not under the deadline", |route| {
                route["before"] = json!(16)
            }),
            ("no deadline is missed", |route| {
                route["status"] = json!("late")
            }),
            (
                "a walk reaches the goal",
                |route| {
                    *route =
                        json!({"status": "impossible", "time": null, "goal": "exit", "path": []})
                },
            ),
        ],
    );
    assert_refuted(
        "route",
        "route/portal-and-ledge.toml",
        &[
            ("one-way", |route| {
                route["path"] = path(&[[4, 0], [5, 0], [4, 0]])
            }),
            ("target does not come next", |route| {
                drop(list(&mut route["path"]).remove(7))
            }),
        ],
    );
    assert_refuted(
        "route",
        "route/mud-and-diagonals.toml",
        &[("cuts a corner", |route| {
            route["path"] = path(&[[0, 0], [1, 0], [0, 1]])
        })],
    );
    assert_refuted(
        "route",
        "route/spend-wisely.toml",
        &[("needs a key", |route| {
            route["path"] = path(&[3, 2, 1, 2, 3, 4, 5, 6, 7, 8].map(|x| [x, 0]))
        })],
    );
    assert_refuted(
        "route",
        "route/team.txt",
        &[
            ("needs a key", |route| list(&mut route["moves"]).swap(0, 1)),
            ("no person 9", |route| {
                route["moves"][0]["person"] = json!(9)
            }),
        ],
    );
}

#[test]
fn false_checks() {
    assert_refuted(
        "check",
        "check/key-wasted-on-closet.toml",
        &[
            ("can still be reached", |report| {
                drop(list(&mut report["findings"][0]["witness"]).pop())
            }),
            ("lost before the last step", |report| {
                list(&mut report["findings"][0]["witness"]).push(json!([0, 0, 0]))
            }),
            ("no step joins", |report| {
                drop(list(&mut report["findings"][0]["witness"]).remove(1))
            }),
            ("has no witness", |report| {
                report["findings"][0]["witness"] = Value::Null
            }),
            ("a walk reaches the goal", |report| {
                report["beatable"] = json!(false)
            }),
        ],
    );
    assert_refuted(
        "check",
        "check/sealed-key.txt",
        &[("no walk reaches", |report| {
            *report = json!({"beatable": true, "findings": []})
        })],
    );
}

#[test]
fn false_plans() {
    assert_refuted(
        "evacuate",
        "evacuate/slow-door.toml",
        &[
            ("the plan takes 24 s", |result| add(&mut result["time"], -1)),
            ("the plan takes 24 s", |result| add(&mut result["time"], 1)),
            ("the plan moves 9", |result| {
                drop(list(&mut result["plan"]).remove(0))
            }),
            ("the map has 10 people", |result| {
                add(&mut result["people"], 1)
            }),
            ("nobody starts", |result| {
                result["plan"][0]["from"] = json!([1, 0, 0])
            }),
            ("the rate allows 1", |result| {
                result["plan"][1] = result["plan"][0].clone()
            }),
            ("the rate allows 0", |result| {
                add(&mut result["plan"][0]["stops"][0]["tick"], -1)
            }),
            ("no leg or flight", |result| {
                result["plan"][0]["stops"][0]["tick"] = json!(1)
            }),
            ("no leg or flight", |result| {
                drop(list(&mut result["plan"][0]["stops"]).remove(0))
            }),
            ("must be an exit", |result| {
                drop(list(&mut result["plan"][0]["stops"]).pop())
            }),
            ("are not out", |result| {
                add(&mut result["plan"][0]["out"], -1)
            }),
            ("trapped", |result| result["trapped"] = json!([[0, 0, 0]])),
        ],
    );
    assert_refuted(
        "evacuate",
        "evacuate/shut-in.toml",
        &[
            ("trapped", |result| result["trapped"] = json!([])),
            ("trapped", |result| result["status"] = json!("optimal")),
        ],
    );
    assert_refuted(
        "evacuate",
        "evacuate/stair-mid-room.toml",
        &[("the rate allows", |result| {
            result["plan"][1] = result["plan"][0].clone()
        })],
    );
    assert_refuted(
        "evacuate",
        "evacuate/two-stairs.toml",
        &[("which holds 3", |result| {
            for party in list(&mut result["plan"]) {
                (party["stops"], party["out"]) = (json!([{"at": [4, 4, 0], "tick": 9}]), json!(11));
            }
        })],
    );
    assert_refuted(
        "evacuate",
        "evacuate/badge.toml",
        &[("no leg or flight", |result| {
            (result["plan"][0]["stops"], result["plan"][0]["out"]) =
                (json!([{"at": [7, 0, 0], "tick": 4}]), json!(4))
        })],
    );
}

#[test]
fn false_proofs() {
    assert_refuted(
        "evacuate",
        "evacuate/narrow-and-wide.toml",
        &[
            ("there is no proof", |result| result["proof"] = Value::Null),
            ("without passing in a window", |result| {
                drop(list(&mut result["proof"]["windows"]).pop())
            }),
            ("passes", |result| {
                add(&mut result["proof"]["windows"][0]["capacity"], -1)
            }),
            ("passes", |result| {
                add(&mut result["proof"]["windows"][0]["first"], 1)
            }),
            ("has a limit", |result| {
                result["proof"]["windows"][0]["at"] = json!([3, 0, 0])
            }),
            ("not what it says", |result| {
                add(&mut result["proof"]["people"], 1)
            }),
            ("twice", |result| {
                list(&mut result["proof"]["starts"]).push(json!([10, 0, 0]))
            }),
            ("which is enough", |result| {
                (result["proof"]["starts"], result["proof"]["people"]) = (json!([]), json!(0))
            }),
            // A slower plan that is valid, passed off as the least.
            ("without passing in a window", |result| {
                let last = list(&mut result["plan"]).last_mut().unwrap();
                (last["stops"], last["out"]) = (json!([{"at": [21, 0, 0], "tick": 80}]), json!(80));
                (result["time"], result["lower_bound"]) = (json!(80), json!(80));
                result["movement"] = json!(80);
            }),
        ],
    );
    assert_refuted(
        "evacuate",
        "evacuate/shut-in.toml",
        &[("nobody with a way out", |result| {
            result["proof"]["starts"] = json!([[0, 2, 0]])
        })],
    );
}

#[test]
fn what_is_no_result_is_bad_input() {
    for text in [
        "",
        "{}",
        "[1]",
        "{\"status\": \"fine\"}",
        "{\"version\": 2, \"status\": \"optimal\"}",
    ] {
        assert_eq!(run("verify examples/vault.txt -", text).code, 2, "{text}");
    }
}

#[test]
fn a_lower_bound_with_no_proof_is_not_called_verified() {
    let map: exeunt::Map = "@..^".parse().unwrap();
    let mut result = exeunt::evacuate(&map, &Options::new()).unwrap();
    result.status = exeunt::Status::Feasible;
    result.proof = None;
    let verdict = verify::evacuation(&map, &result, &Options::new());
    assert!(
        matches!(&verdict, Verdict::Undecided(why) if why.contains("no proof")),
        "{verdict:?}"
    );
    result.lower_bound = Some(2);
    let verdict = verify::evacuation(&map, &result, &Options::new());
    assert!(
        matches!(&verdict, Verdict::Holds(what) if what.contains("is not checked")),
        "{verdict:?}"
    );
}
