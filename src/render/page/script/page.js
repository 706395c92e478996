// Starts the replay page, which holds one answer.

import { byId } from "./common.js";
import { showData, startViewer } from "./viewer.js";

startViewer();
showData(JSON.parse(byId("data").textContent ?? ""));
