// Starts each part of the page, and connects last so that none misses a message.

import { startChat } from "./chat.js";
import { startContacts } from "./contacts.js";
import { startDetails } from "./details.js";
import { startLog } from "./log.js";
import { startLuaPrompt } from "./lua-prompt.js";
import { startMap } from "./map.js";
import { startMenus } from "./menus.js";
import { startMods } from "./mods.js";
import { startScene } from "./scene.js";
import { startSession } from "./session.js";
import { startSystems } from "./systems.js";
import { startTabs } from "./tabs.js";
import { startTimeline } from "./timeline.js";
import { startTimings } from "./timings.js";
import { startViewChooser } from "./view-chooser.js";

startTabs();
startScene();
startMap();
startContacts();
startDetails();
startViewChooser();
startTimeline();
startMods();
startSystems();
startTimings();
startLog();
startChat();
startMenus();
startLuaPrompt();
startSession();
