//! The result of a command whose input a limit has kept from being read. It has the fields of any other
//! undecided result, so that programs need no case for it.

use std::path::Path;

use crate::render::printable;
use crate::{Goal, Stopped};
use serde_json::json;

use super::failure::Failure;
use super::input::name_of;
use super::settings::Settings;

/// With no map there is no default goal, so a route has the one that was asked for or else `exit`.
#[derive(Clone, Copy)]
pub enum Asked {
    Route(Goal),
    Check,
    Evacuate,
    Verify,
    Other,
}

/// What goes to standard output, or `None` if the command has no result but its answer.
pub fn result(settings: &Settings, asked: Asked, path: &Path, why: Stopped) -> Option<String> {
    let name = name_of(path);
    let sentence = Failure::Unread(why).to_string();
    let mut fields = match asked {
        Asked::Route(goal) => {
            json!({ "command": "route", "status": "unknown", "time": null, "lower_bound": 0, "goal": goal, "path": [] })
        }
        Asked::Check => {
            json!({ "command": "check", "beatable": null, "time": null, "goal": null, "findings": [] })
        }
        Asked::Evacuate => json!({
            "command": "evacuate", "status": "unknown", "time": null, "lower_bound": 0, "people": 0,
            "trapped": [], "left_behind": null, "nearest_exit_time": null, "proof": null, "places": [], "out_over_time": [],
            "nearest_out_over_time": [], "warnings": [], "caveat": "", "plan": [],
        }),
        Asked::Verify => json!({ "verified": null, "message": sentence }),
        Asked::Other => return None,
    };
    if settings.flags.json {
        fields["version"] = json!(1);
        fields["file"] = json!(name);
        fields["stopped"] = json!(why);
        fields["unread"] = json!(true);
        return Some(format!("{fields}\n"));
    }
    Some(match asked {
        Asked::Check => format!("{}: {sentence}\n", printable(&name)),
        Asked::Verify if settings.flags.quiet => String::new(),
        _ if settings.flags.quiet => "?\n".to_owned(),
        _ => sentence + "\n",
    })
}
