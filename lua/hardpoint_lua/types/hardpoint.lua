---@meta hardpoint
-- Generated from the Python declarations by `python dev.py generate`. Do not edit.

---Something that a mod set going. `cancel()` ends it, and is harmless the second time.
---@class hardpoint.Handle
---@field cancel fun()

---A system, to its maker or to a mod that found it. `cancel()` ends it, or takes a guest's components out.
---@class hardpoint.System: hardpoint.Handle
---@field add fun(component: any)
---@field remove fun(component: any)

---@alias hardpoint.Kind "plane"|"helicopter"|"vehicle"|"ship"|"static"
---@alias hardpoint.LinkState "running"|"paused"|"loading"|"down"
---@alias hardpoint.Sensor "optic"|"irst"|"rwr"|"surface_radar"
---@alias hardpoint.Reason "removed"|"expired"|"owner_stopped"|"target_dead"|"designator_dead"|"out_of_range"|"out_of_los"
---@alias hardpoint.Method "GET"|"HEAD"|"POST"|"PUT"|"PATCH"|"DELETE"|"OPTIONS"
---@alias hardpoint.SmokeColour "green"|"red"|"white"|"orange"|"blue"
---@alias hardpoint.Side "red"|"blue"|"neutral"
---@alias hardpoint.Mode "global"|"mono_radar"
---@alias hardpoint.Symbol "unknown"|"friend"|"neutral"|"suspect"|"hostile"
---@alias hardpoint.Colour "red"|"blue"|"grey"|"green"|"yellow"|"orange"|"white"|"black"
---@alias hardpoint.FlareColour "green"|"red"|"white"|"yellow"
---@alias hardpoint.Action "connect"|"seat"|"chat"|"harm"|"dig"|"place"
---@alias hardpoint.Cause "seated"|"respawned"|"found"
---@alias hardpoint.Fate "destroyed"|"vacated"|"removed"

---A mod's rule refused a player. It comes at most once a second for each player and rule.
---@class hardpoint.ActionRefused
---@field player string
---@field action hardpoint.Action
---@field mod string

---What happens at a milestone.
---@class hardpoint.Actions
---@field message? string|hardpoint.MessageAction|hardpoint.ImportNoted
---@field smoke? hardpoint.SmokeAction[]|hardpoint.SmokeAction
---@field sound? string|hardpoint.SoundAction
---Late groups to bring in.
---@field activate? string|string[]
---@field spawn? hardpoint.UnitSpec[]|hardpoint.UnitSpec
---New waypoints for each unit, by name.
---@field route? table<string, (hardpoint.Waypoint|hardpoint.Offset|hardpoint.Point|hardpoint.Position)[]>
---Units to take away.
---@field remove? string|string[]
---Flags to set to 1, or each flag's value.
---@field set_flag? string|integer|(string|integer)[]|table<string|integer, number|boolean>
---Flags to add 1 to, or what to add to each.
---@field add_flag? string|integer|(string|integer)[]|table<string|integer, number>
---Text that stays on screen.
---@field panel? string|(hardpoint.PanelAction|hardpoint.ImportNoted)[]|hardpoint.PanelAction|hardpoint.ImportNoted
---The arguments of each declared call, by its name.
---@field call? (table<string, any[]|table<string, any[]>>)[]|table<string, any[]|table<string, any[]>>
---Called with the `milestone_reached` event, once on each peer, after the other actions.
---@field run? fun(data: any): any
---Ends the story with this word, such as "won".
---@field outcome? string

---@class hardpoint.Airfield
---@field id integer
---@field name string
---@field x number
---@field z number
---@field runways number[]

---One player, one side or, with neither, everyone.
---@class hardpoint.Audience
---@field side? hardpoint.Side
---@field player? string

---@class hardpoint.Blame
---The unit that did it.
---@field by? string
---@field weapon? string
---By default, whoever is in that unit.
---@field by_player? string
---By default, that unit's side, or else that player's.
---@field by_side? hardpoint.Side

---A line between one side's controllers and players.
---@class hardpoint.Chat
---@field side hardpoint.Side
---@field sender string
---@field origin "controller"|"player"
---@field text string

---@class hardpoint.CommandOptions
---@field side? hardpoint.Side
---@field player? string
---What `-help` says of it. Without this, it is not listed.
---@field help? string
---Others do not see it, and cannot use it.
---@field role? string

---This host has a new commander. `previous` is nothing for its first.
---@class hardpoint.CommanderChanged
---@field commander integer
---@field previous? integer

---What a milestone waits for. Give one kind; join several with `all`, `any`, `none` or `of`.
---@class hardpoint.Condition
---@field unit? string
---@field side? hardpoint.Side
---With `unit` or `side`: that unit, or any of that side, is in this zone.
---@field in_zone? string
---@field unit_dead? string
---@field group_dead? string
---This flag is not 0; or it is `at_least`, `below` or `equals` a number.
---@field flag? string|integer
---This event has happened.
---@field event? string
---This milestone has been reached, `seconds` ago or more.
---@field after? string
---@field seconds? number|string
---@field all? (hardpoint.Condition|fun(): any)[]
---@field any? (hardpoint.Condition|fun(): any)[]
---@field none? (hardpoint.Condition|fun(): any)[]
---@field at_least? number
---@field below? number
---@field equals? number
---With `at_least`: so many of these hold.
---@field of? (hardpoint.Condition|fun(): any)[]
---With `event`: the values that its fields must have.
---@field where? table<string, string|number|boolean>
---With any kind: it has held for this long, with no break.
---@field for_seconds? number|string

---A unit as one view shows it.
---@class hardpoint.Contact
---@field unit string
---@field side hardpoint.Side
---@field kind hardpoint.Kind
---@field type string
---@field position hardpoint.Position
---@field velocity hardpoint.Position
---@field heading number
---@field symbol hardpoint.Symbol
---@field label string
---Only of one's own side, as are the fields below.
---@field player? string
---@field detection_range? number
---False once its radar has been switched off.
---@field emitting? boolean
---@field group? string

---The largest jumps that other peers have caused here.
---@class hardpoint.Correction
---@field seconds number
---@field metres number

---The link to a live game came up or went down, or the game paused, resumed or began to load.
---@class hardpoint.DcsLinkChanged
---@field state hardpoint.LinkState
---Why it is down.
---@field problem string

---One designator's laser spot.
---@class hardpoint.Designation
---@field designator string
---@field code integer
---@field position? hardpoint.Position
---@field owner string
---@field peer integer
---@field reported_at number
---The unit that `lase` follows.
---@field target? string

---A designation is new, has a new code, or has moved. A bare life sign is no event.
---@class hardpoint.DesignationPublished
---@field designator string
---@field code integer
---@field position? hardpoint.Position
---@field owner string
---@field peer integer
---@field reported_at number
---@field target? string
---@field change "new"|"code"|"moved"

---A designation has gone, or a `lase` could not begin.
---@class hardpoint.DesignationRemoved
---@field designator string
---@field code integer
---@field reason hardpoint.Reason

---A mod lit smoke, sent up a flare or played a sound.
---@class hardpoint.Effect
---@field kind "smoke"|"flare"|"sound"
---@field id integer
---@field owner string
---@field position? hardpoint.Position
---@field color? hardpoint.Colour
---@field file? string
---@field side? hardpoint.Side
---@field player? string

---One line of a milestone table. It needs `at`, `when` or `every`.
---@class hardpoint.Entry
---@field name string
---Mission time, in seconds. With `when`, it means "not before".
---@field at? number|string
---Where each unit is at that time, by name.
---@field units? table<string, hardpoint.Pose|hardpoint.Offset|hardpoint.Point|hardpoint.Position>
---@field when? hardpoint.Condition|fun(): any
---It happens again each time that its event comes, or its condition turns true.
---@field again? boolean
---It happens every so many seconds, while its condition holds.
---@field every? number|string
---With `again` or `every`: it happens at most this often.
---@field times? integer
---The share of the times that its actions happen, such as 0.25.
---@field chance? number
---One of these is drawn each time, and done after the entry's own actions.
---@field one_of? hardpoint.Actions[]
---@field message? string|hardpoint.MessageAction|hardpoint.ImportNoted
---@field smoke? hardpoint.SmokeAction[]|hardpoint.SmokeAction
---@field sound? string|hardpoint.SoundAction
---Late groups to bring in.
---@field activate? string|string[]
---@field spawn? hardpoint.UnitSpec[]|hardpoint.UnitSpec
---New waypoints for each unit, by name.
---@field route? table<string, (hardpoint.Waypoint|hardpoint.Offset|hardpoint.Point|hardpoint.Position)[]>
---Units to take away.
---@field remove? string|string[]
---Flags to set to 1, or each flag's value.
---@field set_flag? string|integer|(string|integer)[]|table<string|integer, number|boolean>
---Flags to add 1 to, or what to add to each.
---@field add_flag? string|integer|(string|integer)[]|table<string|integer, number>
---Text that stays on screen.
---@field panel? string|(hardpoint.PanelAction|hardpoint.ImportNoted)[]|hardpoint.PanelAction|hardpoint.ImportNoted
---The arguments of each declared call, by its name.
---@field call? (table<string, any[]|table<string, any[]>>)[]|table<string, any[]|table<string, any[]>>
---Called with the `milestone_reached` event, once on each peer, after the other actions.
---@field run? fun(data: any): any
---Ends the story with this word, such as "won".
---@field outcome? string

---A rule spares a player who matches any of these.
---@class hardpoint.Exemption
---@field side? hardpoint.Side
---@field role? string
---By name or by lasting id.
---@field players? string[]

---Give one of `target`, `position` and `code`.
---@class hardpoint.FireOptions
---A unit to follow.
---@field target? string
---@field position? hardpoint.Point|hardpoint.Offset|hardpoint.Position
---Follow the nearest laser spot on this code.
---@field code? integer|string
---What events call it.
---@field weapon? string
---@field speed? number
---In kg of TNT, as for `world.explode`.
---@field power? number

---One of the mission's flags has a new value.
---@class hardpoint.FlagChanged
---@field flag string
---@field value number

---@class hardpoint.Group
---@field name string
---@field side hardpoint.Side
---@field kind hardpoint.Kind
---Its units, live or not. Of the dead, only the last 200 are listed.
---@field units string[]
---Whether any of them is live.
---@field active boolean
---Of its first live unit.
---@field route hardpoint.Waypoint[]

---A group's last live unit was destroyed. A lone unit that is its own group raises none.
---@class hardpoint.GroupDestroyed
---@field group string
---@field side hardpoint.Side

---@class hardpoint.HttpOptions
---@field url string
---POST if there is a `json` or a `body`, and otherwise GET.
---@field method? hardpoint.Method
---Plain data, to send as JSON.
---@field json? any
---Text to send, in place of `json`.
---@field body? string
---@field headers? table<string, string>
---Seconds for each try.
---@field timeout? number
---Further tries after a failure that may pass. By default 2; for POST and PATCH, only if it was not carried out.
---@field retries? integer

---@class hardpoint.HttpResponse
---Absent if there is an `error`.
---@field status? integer
---@field body string
---The body as plain data, if it is JSON.
---@field json any
---Their names are in lower case.
---@field headers table<string, string>
---Why no answer came. A status such as 404 is an answer.
---@field error? string

---Something in a Tacview recording or feed was guessed, or left out.
---@class hardpoint.ImportNoted
---@field text string

---@class hardpoint.LayerOptions
---The layer shows the units that have it.
---@field attribute string
---@field label? string
---In metres, at an `icon_scale` of 1. Without one, a circle.
---@field icon? hardpoint.Shape[]
---The layer that it comes before; without one, it comes last.
---@field before? string

---A layer, and whether one player has it on.
---@class hardpoint.LayerState
---@field name string
---@field label string
---@field attribute? string
---@field enabled boolean

---A mod wrote a line.
---@class hardpoint.Log
---@field level "info"|"warning"
---@field text string

---@class hardpoint.LookUp
---Give nothing, in place of an error, if it is absent.
---@field optional? boolean

---A mark on the map.
---@class hardpoint.Mark
---@field id integer
---@field key string
---@field owner string
---@field position hardpoint.Position
---@field text string
---@field color hardpoint.Colour
---@field shapes hardpoint.Shape[]
---@field side? hardpoint.Side
---@field player? string
---@field author? string
---@field unit? string

---A mark was drawn.
---@class hardpoint.MarkAdded
---@field id integer
---@field key string
---@field owner string
---@field position hardpoint.Position
---@field text string
---@field color hardpoint.Colour
---@field shapes hardpoint.Shape[]
---@field side? hardpoint.Side
---@field player? string
---@field author? string
---@field unit? string

---@class hardpoint.MarkOptions
---@field side? hardpoint.Side
---@field player? string
---@field position hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@field text? string
---@field color? hardpoint.Colour
---@field shapes? hardpoint.Shape[]
---The player who placed it. On a live game it needs the permission `place_mark`; without, the id is 0.
---@field author? string
---The unit that it marks. A live game is not shown the mark of a unit that it does not have.
---@field unit? string

---A mark was removed or replaced, or its mod went.
---@class hardpoint.MarkRemoved
---@field id integer
---@field key string
---@field owner string
---@field side? hardpoint.Side
---@field player? string

---A player pressed a menu entry. Its function has run.
---@class hardpoint.MenuClicked
---@field player string
---@field path string[]

---An entry, or with `items` a section.
---@class hardpoint.MenuItem
---@field label string
---@field path string[]
---@field items hardpoint.MenuItem[]

---@class hardpoint.MenuOptions
---@field side? hardpoint.Side
---@field player? string
---Lower comes first. A section takes the lowest order of the entries in it.
---@field order? number
---Others do not see it, and cannot use it.
---@field role? string

---A mod showed text to players.
---@class hardpoint.Message
---@field text string
---@field side? hardpoint.Side
---@field player? string
---@field duration number
---@field owner string

---@class hardpoint.MessageAction
---@field side? hardpoint.Side
---@field player? string
---In seconds.
---@field duration? number
---@field text string

---@class hardpoint.MessageOptions
---@field side? hardpoint.Side
---@field player? string
---In seconds.
---@field duration? number

---@class hardpoint.Mgrs
---@field zone string
---@field square string
---@field easting number
---@field northing number

---An entry's place on the timeline.
---@class hardpoint.Milestone
---@field name string
---@field index integer
---For one with a condition or `every`, when it last happened; until then, nothing.
---@field at? number
---@field reached boolean
---Its condition, in words.
---@field waits_for? string
---How often it has happened.
---@field count integer
---It has yet to happen, or to happen again.
---@field waiting boolean

---Once on each peer, each time that a milestone happens. With `catch_up`, this peer was away at that time.
---@class hardpoint.MilestoneReached
---@field name string
---@field index integer
---@field at number
---@field catch_up boolean
---Which time this is.
---@field n integer
---Those of its event, or the `unit` and `player` that met its condition.
---@field fields table<string, string|integer|number|boolean>
---Its `chance` failed, so its actions are not done.
---@field skipped boolean

---A milestone with an `outcome` has ended the story.
---@class hardpoint.MissionEnded
---@field outcome string
---@field milestone string

---A mod could not load or reload, raised in a callback, passed a limit, or ended or froze the host.
---@class hardpoint.ModFailed
---@field mod string
---@field phase "load"|"reload"|"callback"|"limit"|"crash"
---@field message string
---@field file? string
---@field line? integer
---@field traceback string
---The event, timer, system, thread or callback, such as a menu entry's, that was running.
---@field handling? string

---A mod's new version is live. `milliseconds` is the time that compiling and starting it took.
---@class hardpoint.ModReloaded
---@field mod string
---@field milliseconds number

---A mod that was not running has started.
---@class hardpoint.ModStarted
---@field mod string

---A mod has stopped, and all that it owned is gone.
---@class hardpoint.ModStopped
---@field mod string
---@field reason string

---@class hardpoint.NetStats
---@field connected boolean
---@field packets_sent integer
---@field bytes_sent integer
---@field packets_received integer
---@field bytes_received integer
---By cause: `malformed`, `oversized`, `version`, `flood`, `repeated`, `stale` or `twin`.
---@field dropped table<string, integer>

---Metres north and east of a mark's position.
---@class hardpoint.Offset
---@field x number
---@field z number

---A live game did not do what a mod asked of it, or the mod was not allowed to ask.
---@class hardpoint.OrderFailed
---@field mod string
---@field call string
---@field unit? string
---@field reason string

---@class hardpoint.OwnOptions
---The name of what is undone. An undo is skipped while another has its key, as after the caller's reload.
---@field key? string|integer

---@class hardpoint.PanelAction
---@field side? hardpoint.Side
---@field player? string
---With no text, the panel goes.
---@field text string
---It takes the place of the table's panel with this key.
---@field key? string

---Another host was heard from.
---@class hardpoint.PeerJoined
---@field peer integer

---Another host said goodbye, or has been silent for the whole window.
---@class hardpoint.PeerLeft
---@field peer integer
---@field reason "left"|"silent"

---A player came onto the server, or was there when the link began. They may have no unit yet.
---@class hardpoint.PlayerConnected
---@field player string

---A player left the server, or was kicked.
---@class hardpoint.PlayerDisconnected
---@field player string

---A player took a unit.
---@class hardpoint.PlayerJoined
---@field player string
---@field unit string
---@field side hardpoint.Side
---`respawned` if their last unit was destroyed, and `found` if they were in it when the link began.
---@field cause hardpoint.Cause

---A player left their unit, or lost it.
---@class hardpoint.PlayerLeft
---@field player string
---@field unit string
---@field side hardpoint.Side

---A position as mods give it. Without `y` it is on the ground.
---@class hardpoint.Point
---@field x number
---@field y? number
---@field z number

---Where a unit is at a milestone.
---@class hardpoint.Pose
---@field x number
---@field y? number
---@field z number
---@field heading? number

---A place, or a velocity.
---@class hardpoint.Position
---@field x number
---@field y number
---@field z number

---A scan's marks are frozen.
---@class hardpoint.ReconAutoRefreshDisabled
---@field player string
---@field side hardpoint.Side

---A scan now refreshes by itself.
---@class hardpoint.ReconAutoRefreshEnabled
---@field player string
---@field side hardpoint.Side

---An enemy FARP or FOB was seen for the first time.
---@class hardpoint.ReconFarpDetected
---@field player string
---@field side hardpoint.Side
---@field unit string
---@field position hardpoint.Position

---A marked FARP or FOB has died.
---@class hardpoint.ReconFarpLost
---@field player string
---@field side hardpoint.Side
---@field unit string
---@field position hardpoint.Position

---A scan stopped. `marks` are the ids of all the marks removed.
---@class hardpoint.ReconHideTargets
---@field player string
---@field side hardpoint.Side
---@field marks integer[]
---@field targets hardpoint.Target[]

---A player switched a layer on or off.
---@class hardpoint.ReconLayerToggled
---@field player string
---@field side hardpoint.Side
---@field layer string
---@field enabled boolean

---A scan started, or was made again for a toggled layer.
---@class hardpoint.ReconScan
---@field player string
---@field side hardpoint.Side
---@field position hardpoint.Position
---@field targets hardpoint.Target[]
---@field targets_by_layer table<string, hardpoint.Target[]>

---A scan was refreshed. `targets` are all that are in sight now.
---@class hardpoint.ReconScanRefresh
---@field player string
---@field side hardpoint.Side
---@field targets hardpoint.Target[]
---@field new_targets hardpoint.Target[]
---@field moved_targets hardpoint.Target[]
---@field lost_targets hardpoint.Target[]

---A live game changed or restarted its mission. Designations, marks and scans are gone. The first is no event.
---@class hardpoint.RoundStarted
---@field round integer

---@class hardpoint.RouteOptions
---Go round the route again and again.
---@field loop? boolean

---A rule refuses when all that are given match.
---@class hardpoint.RuleOptions
---Of the player who acts. For `seat`, the side that they would be on.
---@field side? hardpoint.Side
---Who acts, by name or by lasting id.
---@field players? string[]
---Where the node, the speaker, the seat or the harmed unit is.
---@field zone? string
---The seat, or the one harmed.
---@field units? string[]
---Likewise.
---@field groups? string[]
---Whether the one harmed is on the player's own side.
---@field friendly? boolean
---@field unless? hardpoint.Exemption
---What the player is told.
---@field message? string

---A player's scan.
---@class hardpoint.ScanState
---@field player string
---@field side hardpoint.Side
---From where the player last looked.
---@field position hardpoint.Position
---@field auto_refresh boolean
---@field targets hardpoint.Target[]
---@field farps string[]

---A circle has a `radius` about its one point, or about the mark. A line or a polygon joins its points.
---@class hardpoint.Shape
---@field shape "circle"|"line"|"polygon"
---@field points? hardpoint.Offset[]
---@field radius? number

---A value from `commander.set` changed on this host. Every mod hears it, so check `mod`.
---@class hardpoint.SharedValueChanged
---@field key string
---Nothing, if it was deleted.
---@field value any
---Whose key it is.
---@field mod string

---@class hardpoint.ShowOptions
---@field position hardpoint.Position
---@field velocity hardpoint.Position
---What events and maps call it. Only the first report's counts, as with `by` and `target`.
---@field weapon? string
---The unit that fired it, whose side then sees it.
---@field by? string
---The unit that it flies at. Give it, or the weapon's path may lead its side to one that is undetected.
---@field target? string

---A connected player is now on another side.
---@class hardpoint.SideChanged
---@field player string
---@field side hardpoint.Side

---@class hardpoint.SmokeAction
---@field position hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@field color? hardpoint.SmokeColour
---@field seconds? number

---@class hardpoint.SoundAction
---@field side? hardpoint.Side
---@field player? string
---@field file string

---@class hardpoint.Stand
---@field id integer
---@field kind integer
---@field x number
---@field z number

---A contact's symbol or label was changed, in one view.
---@class hardpoint.SymbolChanged
---@field side hardpoint.Side
---@field radar? string
---@field unit string
---@field symbol hardpoint.Symbol
---@field label string
---@field by string

---A change to a contact's symbol or label.
---@class hardpoint.SymbolRequest
---@field side hardpoint.Side
---@field unit string
---@field symbol? hardpoint.Symbol
---@field label? string
---Whose view it is, in `mono_radar` mode.
---@field radar? string
---@field by? string

---@class hardpoint.SystemOptions
---Where in the frame it runs.
---@field point? "fixed_frame"|"frame"|"post_frame"
---Systems that it runs before: `name` is this mod's, and `mod.name` another's.
---@field before? string|string[]
---Systems that it runs after.
---@field after? string|string[]
---A period in seconds; `dt` is then the time since the last update.
---@field every? number
---`f(components)`, whose result `hardpoint run --systems` shows.
---@field diagnostics? fun(data: any): any

---A unit that a scan has marked.
---@class hardpoint.Target
---@field unit string
---@field type string
---@field side hardpoint.Side
---@field position hardpoint.Position
---@field distance number
---@field layer string
---@field status "new"|"moved"|"existing"|"lost"
---@field mark_id integer
---@field reason? "dead"|"out_of_los"

---A live unit, as it was when it was read.
---@class hardpoint.Unit
---@field name string
---@field side hardpoint.Side
---@field kind hardpoint.Kind
---@field type string
---@field attributes string[]
---@field position hardpoint.Position
---@field velocity hardpoint.Position
---@field heading number
---@field player? string
---@field group string
---@field detection_range number
---From 1 down to 0.
---@field life number
---@field in_air boolean
---False once its radar has been switched off.
---@field emitting boolean

---A unit was destroyed, or was a seat that its player left, or was `removed` without a death.
---@class hardpoint.UnitDestroyed
---@field unit string
---@field side hardpoint.Side
---@field kind hardpoint.Kind
---@field type string
---@field position hardpoint.Position
---@field reason hardpoint.Fate
---Who was in it.
---@field player? string
---The unit that is to blame.
---@field by? string
---@field by_player? string
---@field weapon? string
---The side that is to blame: for a weapon, the shooter's when it was fired.
---@field by_side? hardpoint.Side

---A unit must match every key that is given.
---@class hardpoint.UnitFilter
---@field side? hardpoint.Side
---@field kind? hardpoint.Kind
---@field type? string
---@field attribute? string
---@field group? string
---@field near? hardpoint.Point|hardpoint.Offset|hardpoint.Position
---With `near`: only units within this many metres, in 3D, nearest first.
---@field radius? number
---@field zone? string

---A unit was damaged. If that left it no life, `unit_destroyed` follows.
---@class hardpoint.UnitHit
---@field unit string
---What is left, from 1 down to 0.
---@field life number
---@field by? string
---@field by_player? string
---@field weapon? string
---@field by_side? hardpoint.Side

---An aircraft came down.
---@class hardpoint.UnitLanded
---@field unit string
---@field player? string
---The airfield or ship, if it is known.
---@field place? string

---A unit appeared. Those that the mission starts with are simply there.
---@class hardpoint.UnitSpawned
---@field unit string
---@field side hardpoint.Side
---@field kind hardpoint.Kind
---@field type string
---@field position hardpoint.Position

---A unit as `[[world.units]]` and `world.spawn` describe it.
---@class hardpoint.UnitSpec
---@field name string
---@field side hardpoint.Side
---@field kind hardpoint.Kind
---@field position hardpoint.Point|hardpoint.Offset|hardpoint.Position
---By default, the kind.
---@field type? string
---The kind's own (`Planes`, `Helicopters`, `Vehicles` or `Ships`) is added, unless these include `Infantry`.
---@field attributes? string[]
---@field player? string
---@field route? (hardpoint.Waypoint|hardpoint.Offset|hardpoint.Point|hardpoint.Position)[]
---Go round the route again and again.
---@field loop? boolean
---@field heading? number
---`position.y` is counted from the ground.
---@field above_ground? boolean
---By default, the unit's name.
---@field group? string
---It exists only while a player is in it.
---@field seat? boolean
---It exists only once its group is activated.
---@field late? boolean
---It exists only from this many seconds on.
---@field start_time? number
---Of its radar, if it has one. Radars decide what the `picture` service shows.
---@field detection_range? number
---A unit that carries it, such as a ship, until it is moved or given a route.
---@field follows? string
---Its place on that unit: `x` ahead, `y` up and `z` to the right.
---@field offset? hardpoint.Point|hardpoint.Offset|hardpoint.Position
---It exists in the host alone, where a live game's players do not see it. It needs no permission.
---@field virtual? boolean

---An aircraft left the ground.
---@class hardpoint.UnitTookOff
---@field unit string
---@field player? string
---The airfield or ship, if it is known.
---@field place? string

---@class hardpoint.UnitType
---@field kind hardpoint.Kind
---@field display_name string
---@field attributes string[]
---@field radar_range number
---@field weapon_range number
---@field ceiling number
---@field missiles integer
---@field shells integer
---@field deck boolean
---@field length number
---@field width number
---@field height number
---@field max_speed number
---@field max_fuel number
---In metres. For this and the next three, 0 leaves the figure to a rule.
---@field flight_range number
---How high it flies; `ceiling` is how high it shoots.
---@field max_altitude number
---In kilograms.
---@field empty_mass number
---@field max_mass number
---Its radar works, but `getSensors` gives its range as 0, as with the game's S-300.
---@field hides_radar_range boolean
---Those that it has besides the radar of `radar_range`.
---@field sensors hardpoint.Sensor[]

---Without `y`, a flying aircraft keeps its altitude. Without `speed`, the last one given holds.
---@class hardpoint.Waypoint
---@field x number
---@field y? number
---@field z number
---@field speed? number
---@field above_ground? boolean

---A weapon in flight.
---@class hardpoint.Weapon
---@field id integer
---@field weapon string
---@field by? string
---@field position hardpoint.Position
---@field velocity hardpoint.Position
---Its shooter's at the launch, if a live unit fired it.
---@field side? hardpoint.Side
---The unit that it was fired at, if that is known.
---@field target? string

---A weapon was launched or dropped.
---@class hardpoint.WeaponFired
---@field id integer
---@field weapon string
---@field by? string
---@field by_player? string
---The unit that it was aimed at, if that is known.
---@field target? string

---One part of what a milestone waits for.
---@class hardpoint.WhyPart
---What it sees now, and what it needs.
---@field text string
---@field holds boolean
---The mission time at which it will hold, if only time has to pass.
---@field due? number
---The parts of an `all`, `any`, `none` or `of` follow it, and are one deeper.
---@field depth integer
---From 0 to 1, for a part that does not hold and that counts or waits its way there.
---@field progress? number

---The recording is over, and the run ends with this frame.
---@class hardpoint.WorldEnded

---A circle, or with `corners` a polygon.
---@class hardpoint.Zone
---@field name string
---@field x number
---@field z number
---@field radius number
---@field corners hardpoint.Point[]
---A unit that it moves and turns with.
---@field follows? string
---From that unit to its centre: `x` ahead and `z` to the right.
---@field offset hardpoint.Point

---A unit moved into a zone, or appeared in it.
---@class hardpoint.ZoneEntered
---@field zone string
---@field unit string
---@field side hardpoint.Side
---@field player? string

---A unit moved out of a zone, or was destroyed or removed in it.
---@class hardpoint.ZoneLeft
---@field zone string
---@field unit string
---@field side hardpoint.Side
---@field player? string

---A zone as `[[world.zones]]` and `world.add_zone` describe it.
---@class hardpoint.ZoneSpec
---@field name string
---Its centre. A polygon, or a zone that follows a unit, needs none.
---@field x? number
---@field z? number
---@field radius? number
---@field corners? (hardpoint.Point|hardpoint.Offset|hardpoint.Position)[]
---A unit that it is centred on, and turns with. `corners` then lie as they would with that unit heading north.
---@field follows? string
---From that unit to its centre: `x` ahead and `z` to the right.
---@field offset? hardpoint.Point|hardpoint.Offset|hardpoint.Position

---An airfield or a FARP changed sides. `by` is the unit that took it.
---@class hardpoint.dcs.base_captured
---@field base string
---@field side string
---@field by? string

---A pilot ejected.
---@class hardpoint.dcs.ejected
---@field unit string
---@field player? string

---A carrier's landing signal officer gave a grade, in the game's own words.
---@class hardpoint.dcs.landing_graded
---@field unit string
---@field player? string
---@field place? string
---@field grade string

---A player used an item that has a use, as by eating it.
---@class hardpoint.luanti.item_used
---@field player string
---@field item string

---A player dug a node.
---@class hardpoint.luanti.node_dug
---@field player string
---@field node string
---@field position hardpoint.Position

---A player placed a node.
---@class hardpoint.luanti.node_placed
---@field player string
---@field node string
---@field position hardpoint.Position

---Which peer decides for all.
---@class hardpoint.CommanderService
local commander = {}

---Nothing while this host is new and still listening.
---@return integer?
function commander.current() end

---This host's peer id.
---@return integer
function commander.me() end

---Whether this host commands.
---@return boolean
function commander.is_me() end

---Like `hp.every`, but `f` runs only while this host commands.
---@param seconds number
---@param f fun(): any
---@return hardpoint.Handle
function commander.every(seconds, f) end

---Share plain data with every peer; nothing deletes it. False unless this host commands and has caught up.
---@param key string
---@param value? any
---@return boolean
function commander.set(key, value) end

---A copy of what this mod last `set` under that key, on whichever peer; or nothing.
---@param key string
---@return any
function commander.get(key) end

---The mission's flags, what DCS knows of its maps and unit types, and a live server's own calls.
---@class hardpoint.DcsService
local dcs = {}

---A user flag's value; 0 if it was never set.
---@param name string
---@return number
function dcs.flag(name) end

---Set a user flag, for triggers and every DCS mod.
---@param name string
---@param value number
function dcs.set_flag(name, value) end

---Seconds since the flag became true.
---@param name string
---@return number
function dcs.flag_age(name) end

---The map's name. A recording's is known by its projection, and is empty if that is no map's.
---@return string
function dcs.theatre() end

---The facts of a type. An unknown one has its kind's.
---@param name string
---@param kind hardpoint.Kind
---@param category? string
---@return hardpoint.UnitType
function dcs.unit_type(name, kind, category) end

---Nothing for an unknown type.
---@param name string
---@return hardpoint.Kind?
function dcs.kind_of_type(name) end

---The map's.
---@return hardpoint.Airfield[]
function dcs.airfields() end

---An airfield's stands.
---@param airfield integer
---@return hardpoint.Stand[]
function dcs.parking(airfield) end

---Latitude and longitude.
---@param x number
---@param z number
---@return number[]
function dcs.to_degrees(x, z) end

---x and z.
---@param latitude number
---@param longitude number
---@return number[]
function dcs.from_degrees(latitude, longitude) end

---The grid reference, to the metre.
---@param latitude number
---@param longitude number
---@return hardpoint.Mgrs
function dcs.to_mgrs(latitude, longitude) end

---Latitude and longitude.
---@param grid hardpoint.Mgrs
---@return number[]
function dcs.from_mgrs(grid) end

---`f` gets the names in a live server's list of missions, without `.miz`.
---@param f? fun(result: string[], error?: string): any
function dcs.missions(f) end

---`f` gets the name of the mission that a live server is running, without `.miz`.
---@param f? fun(result: string, error?: string): any
function dcs.mission(f) end

---Have the server load a mission from its list, a second later. That is a new round.
---@param name string
---@param f? fun(result: nil, error?: string): any
function dcs.load_mission(name, f) end

---Have the server start its mission again, a second later.
---@param f? fun(result: nil, error?: string): any
function dcs.restart_mission(f) end

---Pause the server, or let it run.
---@param paused boolean
---@param f? fun(result: nil, error?: string): any
function dcs.set_paused(paused, f) end

---The contract between everything that marks and everything that seeks.
---@class hardpoint.DesignationsService
local designations = {}

---Create or replace a designator's entry. Publish again within the timeout to keep it.
---@param designator string
---@param code integer|string
---@param position? hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@return hardpoint.Designation
function designations.publish(designator, code, position) end

---Remove an entry of yours, or end its lase. False if there is none.
---@param designator string
---@return boolean
function designations.remove(designator) end

---A designator's live entry, or nothing.
---@param designator string
---@return hardpoint.Designation?
function designations.get(designator) end

---Every live entry, or those on one code, by designator.
---@param code? integer|string
---@return hardpoint.Designation[]
function designations.all(code) end

---The nearest spot on a code, in 3D. Ties go to the designator whose name sorts first.
---@param code integer|string
---@param position hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@param max_range? number
---@return hardpoint.Designation?
function designations.nearest(code, position, max_range) end

---Keep a spot on a unit or a point until something ends it. False if it cannot begin; `designation_removed` then
---gives the reason.
---@param designator string
---@param code integer|string
---@param target string|hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@return boolean
function designations.lase(designator, code, target) end

---Whether `lase` would begin.
---@param designator string
---@param target string|hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@return boolean
function designations.can_lase(designator, target) end

---An unused code that aircraft can dial. It is yours until your mod stops or reloads.
---@return integer
function designations.next_code() end

---Hand back a code from `next_code`. False if it is not yours.
---@param code integer|string
---@return boolean
function designations.release_code(code) end

---Requests to the hosts that the admin lists in `[http.allow]`.
---@class hardpoint.HttpService
local http = {}

---Send a request, off the frame. Later, in a frame, call `f(response)`. With no `f`, a failure is logged.
---@param options hardpoint.HttpOptions
---@param f? fun(response: hardpoint.HttpResponse): any
function http.request(options, f) end

---A live Luanti server's items, nodes and players.
---@class hardpoint.LuantiService
local luanti = {}

---Put items, by default one, in a player's inventory. `f` gets how many there was room for.
---@param player string
---@param item string
---@param count? integer
---@param f? fun(result: integer, error?: string): any
---@overload fun(player: string, item: string, f: fun(result: integer, error?: string): any)
function luanti.give(player, item, count, f) end

---Take items, by default one, from a player's inventory. `f` gets how many were taken.
---@param player string
---@param item string
---@param count? integer
---@param f? fun(result: integer, error?: string): any
---@overload fun(player: string, item: string, f: fun(result: integer, error?: string): any)
function luanti.take(player, item, count, f) end

---`f` gets how many of each item a player has, by the item's name.
---@param player string
---@param f? fun(result: any, error?: string): any
function luanti.items(player, f) end

---`f` gets the name of the node at a place, or nothing where no map has been made.
---@param position hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@param f? fun(result: string, error?: string): any
function luanti.node(position, f) end

---Put one kind of node, such as `air`, at up to 4,096 places. `f` gets how many lay where a map has been made.
---@param positions (hardpoint.Point|hardpoint.Offset|hardpoint.Position)[]
---@param node string
---@param f? fun(result: integer, error?: string): any
function luanti.set_nodes(positions, node, f) end

---Set how a player moves, until they leave. For each number, 1 is usual and nothing leaves it as it is.
---@param player string
---@param speed? number
---@param jump? number
---@param gravity? number
---@param f? fun(result: nil, error?: string): any
---@overload fun(player: string, f: fun(result: nil, error?: string): any)
---@overload fun(player: string, speed: number, f: fun(result: nil, error?: string): any)
---@overload fun(player: string, speed: number, jump: number, f: fun(result: nil, error?: string): any)
function luanti.set_physics(player, speed, jump, gravity, f) end

---Set the time of day, from 0 to 24.
---@param hour number
---@param f? fun(result: nil, error?: string): any
function luanti.set_time(hour, f) end

---One timeline for all peers, of times, conditions and what happens at each.
---@class hardpoint.MilestonesService
local milestones = {}

---Set your mod's table, in place of any it had. A table with a fault is refused whole.
---@param entries hardpoint.Entry[]
---@return hardpoint.Handle
function milestones.define(entries) end

---Make a milestone happen now. A timed one moves time to its `at`. False if it is over, or is not allowed.
---@param name string
---@return boolean
function milestones.reach(name) end

---The latest milestone reached, or nothing.
---@return hardpoint.Milestone?
function milestones.current() end

---The whole timeline.
---@return hardpoint.Milestone[]
function milestones.all() end

---Each part of what a milestone waits for: whether it holds, and what it sees now.
---@param name string
---@return hardpoint.WhyPart[]
function milestones.why(name) end

---How the story has ended, or nothing.
---@return hardpoint.MissionEnded?
function milestones.ending() end

---Mission time, which peers keep in step. It runs backwards only when a live game starts a new round.
---@return number
function milestones.time() end

---The largest jumps in time and place that other peers have caused here.
---@return hardpoint.Correction
function milestones.largest_correction() end

---Mods' own events between peers.
---@class hardpoint.NetService
local net = {}

---Send a mod's own event to every peer, this one included. Delivery elsewhere is best-effort.
---@param event string
---@param data? any
function net.broadcast(event, data) end

---Every live peer's id, this one's included, in rising order.
---@return integer[]
function net.peers() end

---This host's traffic so far.
---@return hardpoint.NetStats
function net.stats() end

---What each side's radars see, and the talk between its controllers and players.
---@class hardpoint.PictureService
local picture = {}

---A side's view as of the last whole cycle; with `radar`, the view from that one alone.
---@param side hardpoint.Side
---@param radar? string
---@return hardpoint.Contact[]
function picture.contacts(side, radar) end

---When the last whole cycle ended. Positions in `contacts` change only when this does.
---@return number
function picture.updated_at() end

---Whether there is one view for each side, or one for each radar.
---@return hardpoint.Mode
function picture.mode() end

---Change a contact's symbol or label in one view. Gives nothing, or the reason that it was refused.
---@param request hardpoint.SymbolRequest|hardpoint.SymbolChanged
---@return string?
function picture.change_symbol(request) end

---`f(request)` is asked before each change. It refuses by returning false, or the reason as text.
---@param f fun(request: hardpoint.SymbolRequest): any
---@return hardpoint.Handle
function picture.veto(f) end

---Speak as a controller, to that side's players and controllers.
---@param side hardpoint.Side
---@param sender string
---@param text string
function picture.chat(side, sender, text) end

---Speak as a player, to that side's controllers, or give a `-command`. One not connected needs a `side`.
---@param player string
---@param text string
---@param side? hardpoint.Side
function picture.say(player, text, side) end

---Shows a player's side the enemies that the player's own aircraft can see. A scan belongs to its player. The
---name of any unit from a recording or a live game will do for a player's.
---@class hardpoint.ReconService
local recon = {}

---Scan, in place of any earlier scan, and refresh from then on. False if it is refused.
---@param player string
---@return boolean
function recon.start(player) end

---Remove the player's marks, and keep their choice of layers. False if they have no scan.
---@param player string
---@return boolean
function recon.stop(player) end

---Switch a layer, and scan again at once if a scan is active. Gives whether it is now on.
---@param player string
---@param layer string
---@return boolean
function recon.toggle_layer(player, layer) end

---Off freezes the marks. False if the player has no scan.
---@param player string
---@param on boolean
---@return boolean
function recon.set_auto_refresh(player, on) end

---The player's scan, or nothing.
---@param player string
---@return hardpoint.ScanState?
function recon.active_scan(player) end

---Every layer in order, and whether the player has it on.
---@param player string
---@return hardpoint.LayerState[]
function recon.layers(player) end

---Add a layer, which goes when your mod does.
---@param name string
---@param options hardpoint.LayerOptions
---@return hardpoint.Handle
function recon.add_layer(name, options) end

---Messages, panels, map marks, menus, chat commands and effects. Each is owned by a mod.
---@class hardpoint.UiService
local ui = {}

---Show text to players.
---@param text string
---@param options? hardpoint.MessageOptions
function ui.message(text, options) end

---Keep text on screen, in place of yours with that key and audience. With no text it goes, if there is one.
---@param key string|integer
---@param text? string
---@param options? hardpoint.Audience
---@return boolean
function ui.panel(key, text, options) end

---The text of each panel that a connected player sees, oldest first.
---@param player string
---@return string[]
function ui.panels(player) end

---Draw a mark, in place of any of yours with that key. Gives its id, which is never reused.
---@param key string|integer
---@param options hardpoint.MarkOptions
---@return integer
function ui.mark(key, options) end

---Remove a mark of yours. False if there is none.
---@param key string|integer
---@return boolean
function ui.unmark(key) end

---Draw a mark as that player would, so that it outlasts your mod. Gives its id, if it is allowed.
---@param player string
---@param position hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@param text string
---@return integer?
function ui.place_mark(player, position, text) end

---Remove a mark that `place_mark` drew, as its player would. False if there is none.
---@param id integer
---@return boolean
function ui.remove_placed_mark(id) end

---Every mod's marks, oldest first; or only those that a side or a player can see.
---@param viewer? hardpoint.Audience
---@return hardpoint.Mark[]
function ui.marks(viewer) end

---Add a menu entry that calls `f(player)`. The path is a list of labels, or "Section/Entry".
---@param path string|string[]
---@param f fun(value: string): any
---@param options? hardpoint.MenuOptions
---@return hardpoint.Handle
function ui.menu(path, f, options) end

---The menu tree that a player sees.
---@param player string
---@return hardpoint.MenuItem[]
function ui.menus(player) end

---A count that rises whenever any player's menu may have changed.
---@return integer
function ui.menu_changes() end

---Press an entry as that player would.
---@param player string
---@param path string|string[]
function ui.click(player, path) end

---Call `f(player, rest)` when a player says `-name rest`, in any case, or in Luanti `/name rest`.
---@param name string
---@param f fun(value: string, value: string): any
---@param options? hardpoint.CommandOptions
---@return hardpoint.Handle
function ui.command(name, f, options) end

---Light smoke. It lasts until it is cancelled, or your mod goes.
---@param position hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@param color hardpoint.SmokeColour
---@return hardpoint.Handle
function ui.smoke(position, color) end

---Every mod's smoke that is still burning, oldest first.
---@return hardpoint.Effect[]
function ui.smokes() end

---Send up a signal flare.
---@param position hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@param color hardpoint.FlareColour
function ui.flare(position, color) end

---Play a sound that the game has, such as a file in the `.miz`.
---@param file string
---@param options? hardpoint.Audience
function ui.sound(file, options) end

---Weapons in flight. Like units they have no owner, so one flies on through its mod's reload.
---@class hardpoint.WeaponsService
local weapons = {}

---Launch a weapon from a unit or a point. Gives its id; nothing if a unit is dead, or it may not explode.
---@param unit string|hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@param options hardpoint.FireOptions
---@return integer?
function weapons.fire(unit, options) end

---Report a weapon that your mod flies by itself, so that maps draw it. It goes 2 s after the last report.
---@param key string
---@param options hardpoint.ShowOptions
function weapons.show(key, options) end

---End a weapon that your mod has shown. It does not explode.
---@param key string
function weapons.hide(key) end

---Every weapon in the air, whoever fired it, oldest first.
---@return hardpoint.Weapon[]
function weapons.in_flight() end

---Units, players, zones and the ground. Units are named by their name, and have no owner. A change is refused if
---the mod is not allowed to make it, or the unit's source cannot, as a recording never can. A live game acts a
---few frames later: true means that the order was sent, and `order_failed` may still follow.
---@class hardpoint.WorldService
local world = {}

---The unit that a player is in, or nothing.
---@param player string
---@return hardpoint.Unit?
function world.player(player) end

---The names of the players who are in a unit.
---@return string[]
function world.players() end

---The names of all players on the server, in a unit or not, in the order that they came.
---@return string[]
function world.connected() end

---The game's lasting id for a player, or else their name. Keep scores under this.
---@param player string
---@return string
function world.player_id(player) end

---A player's side, even while they are dead. Nothing if they are not connected.
---@param player string
---@return hardpoint.Side?
function world.player_side(player) end

---Whether `[world.roles]` lists a player's lasting id under that role, or Luanti gives them that privilege.
---@param player string
---@param role string
---@return boolean
function world.has_role(player, role) end

---The units that exist only once a player joins them, and are free.
---@return string[]
function world.seats() end

---Put a player in a seat or a live unit, out of any other. Nothing if it is not allowed, or a rule refuses. This
---happens in the host alone: a live game is not told.
---@param player string
---@param unit string
---@return hardpoint.Unit?
function world.join(player, unit) end

---Move a player to the spectators. A seat goes with them. False if refused, or they are in no unit.
---@param player string
---@return boolean
function world.leave(player) end

---Disconnect a player, who sees the reason and may come back. False if refused, or they are absent.
---@param player string
---@param reason? string
---@return boolean
function world.kick(player, reason) end

---Put a player and their unit on a side, at once. False if refused, as where a seat decides it.
---@param player string
---@param side hardpoint.Side
---@return boolean
function world.set_side(player, side) end

---Make a rule, which the game applies by itself. It holds until it is cancelled, or your mod goes. If it is
---refused, you hear `order_failed`.
---@param action hardpoint.Action
---@param options? hardpoint.RuleOptions
---@return hardpoint.Handle
function world.forbid(action, options) end

---The map's PROJ string, whose northing is x and easting is z; nothing if it lies nowhere on earth.
---@return string?
function world.projection() end

---Whether a place is sea or lake, by real coastlines. It needs a projection, and the `dcs` extra.
---@param x number
---@param z number
---@return boolean
function world.is_water(x, z) end

---A unit's or a point's place, to read out: MGRS, or with no projection, metres as "120 north, 45 west".
---@param place string|hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@return string
function world.grid(place) end

---From `a` to `b`, in degrees clockwise from the map's north. Each is a unit's name or a point.
---@param a string|hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@param b string|hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@return number
function world.bearing(a, b) end

---In a straight line, in 3D. Each is a unit's name or a point; a dead unit is where it died.
---@param a string|hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@param b string|hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@return number
function world.distance(a, b) end

---The ground's height above sea level. A live game's is known only where it has been sampled.
---@param x number
---@param z number
---@return number
function world.height(x, z) end

---Whether the straight line between two points clears the ground.
---@param a hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@param b hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@return boolean
function world.visible(a, b) end

---`height` for many points at once.
---@param points (hardpoint.Point|hardpoint.Offset|hardpoint.Position)[]
---@return number[]
function world.heights(points) end

---`visible` from one point to each of many.
---@param a hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@param points (hardpoint.Point|hardpoint.Offset|hardpoint.Position)[]
---@return boolean[]
function world.visible_from(a, points) end

---The point with its `y` filled in.
---@param point hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@return hardpoint.Position
function world.locate(point) end

---A live unit, or nothing.
---@param name string
---@return hardpoint.Unit?
function world.unit(name) end

---The live units that match every key of the filter: oldest first, or with `near`, nearest first.
---@param filter? hardpoint.UnitFilter
---@return hardpoint.Unit[]
function world.units(filter) end

---Of all live units, oldest first.
---@return string[]
function world.names() end

---Those of the named units that are live.
---@param names string[]
---@return hardpoint.Unit[]
function world.read(names) end

---Add a unit, at once unless it is late or a free seat. If one of that name is live, this only returns it. A
---live game adds it later, with `unit_spawned`. There, even a refused call gives the unit as it was described.
---@param unit hardpoint.UnitSpec
---@return hardpoint.Unit
function world.spawn(unit) end

---Put a unit somewhere else; it goes on to its next waypoint. False if refused, or there is no such unit.
---@param name string
---@param position hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@param heading? number
---@return boolean
function world.move(name, position, heading) end

---Give a unit a new route; an empty one halts it. False if refused, or there is no such unit.
---@param name string
---@param waypoints (hardpoint.Waypoint|hardpoint.Offset|hardpoint.Point|hardpoint.Position)[]
---@param options? hardpoint.RouteOptions
---@return boolean
function world.route(name, waypoints, options) end

---Drop a unit's route, and let it drift on from a position. False if refused, or there is no such unit.
---@param name string
---@param position hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@param velocity hardpoint.Position
---@param heading number
---@return boolean
function world.steer(name, position, velocity, heading) end

---How many of its present route's waypoints a simulated unit has reached. A game does not report this.
---@param name string
---@return integer?
function world.waypoints_reached(name) end

---Kill a unit. False if refused, if a rule protects it, or if there is no such unit.
---@param name string
---@param blame? hardpoint.Blame
---@return boolean
function world.destroy(name, blame) end

---Take a unit away without a death, even one that is yet to come. False if refused, or it has gone.
---@param name string
---@return boolean
function world.remove(name) end

---Take a share of full life, such as 0.25; with none left, it is destroyed. False if refused, if a rule protects
---it, or if it is not live.
---@param name string
---@param share number
---@param blame? hardpoint.Blame
---@return boolean
function world.damage(name, share, blame) end

---Give back a share of full life, by default all that is missing. False if refused, or it is not live.
---@param name string
---@param share? number
---@return boolean
function world.heal(name, share) end

---Set off `power` kg of TNT. Gives the units in reach, nearest first. A live game judges the harm itself.
---@param position hardpoint.Point|hardpoint.Offset|hardpoint.Position
---@param power number
---@param blame? hardpoint.Blame
---@return string[]
function world.explode(position, power, blame) end

---Switch a unit's radar on or off. False if refused, or it is not live.
---@param name string
---@param on boolean
---@return boolean
function world.set_emission(name, on) end

---One of the mission's flags; 0 if it was never set. A live game's comes a few frames after its first read.
---@param name string|integer
---@return number
function world.flag(name) end

---Set a flag, for milestones, the mission's triggers and every mod. A live game gets it only if allowed.
---@param name string|integer
---@param value? number
function world.set_flag(name, value) end

---Whether a call such as "spawn" or "luanti.give" takes effect here, for your mod. "forbid" takes an action.
---@param call string
---@param action? hardpoint.Action
---@return boolean
function world.can(call, action) end

---How a live unit was described when it appeared. It is no longer `late`, so `spawn` brings it back at once.
---@param name string
---@return hardpoint.UnitSpec?
function world.spawned_as(name) end

---Whether a unit of this name was live, and is no longer.
---@param name string
---@return boolean
function world.is_dead(name) end

---Whether a unit is yet to come: it is late, or its `start_time` is still ahead.
---@param name string
---@return boolean
function world.is_waiting(name) end

---Whether a unit is a recording's or a live game's, and not the simulation's.
---@param name string
---@return boolean
function world.is_mirrored(name) end

---A group, even one whose units are all dead; or nothing.
---@param name string
---@return hardpoint.Group?
function world.group(name) end

---Every group that has a unit which is live or yet to come.
---@return hardpoint.Group[]
function world.groups() end

---Bring in a late group. False if refused, or none of it was waiting.
---@param group string
---@return boolean
function world.activate(group) end

---Bring in the simulated units whose `start_time` has come by that mission time. False if there are none.
---@param time number
---@return boolean
function world.activate_due(time) end

---A zone, where it is now; or nothing.
---@param name string
---@return hardpoint.Zone?
function world.zone(name) end

---Every zone.
---@return hardpoint.Zone[]
function world.zones() end

---Whether a unit is live and in that zone, at any height.
---@param name string
---@param zone string
---@return boolean
function world.in_zone(name, zone) end

---Add a zone that is yours, in place of any of yours with that name. It goes when your mod does.
---@param zone hardpoint.ZoneSpec|hardpoint.Zone
---@return hardpoint.Handle
function world.add_zone(zone) end

---The handle that a mod is given, as `hp`.
---@class hardpoint.Mod
---@field id string The mod's id.
---@field dry boolean True under `check`, `simulate`, replays and tests, where nothing outside the host should be touched.
---@field settings table<string, any> The mod's settings, read-only.
---@field state table<any, any> Data that survives reloads.
local hp = {}

---Seconds on this host's clock.
---@return number
function hp.now() end

---Seconds since 1970, in UTC, the same all through a frame. A replay gives the recorded time. Any other `dry`
---run gives the start of 2025 plus `now()`.
---@return number
function hp.wall_time() end

---The next number in [0, 1) from the mod's own generator, which the run's seed decides.
---@return number
function hp.random() end

---A list with no items. In Lua, `{}` is taken for an empty map, as in JSON's `{}`.
---@return any[]
function hp.empty_list() end

---Send a `log` event.
---@param text any
function hp.log(text) end

---Send a `log` event that is a warning.
---@param text any
function hp.warn(text) end

---Call `f()` at once if `state` is older than `version`, then record it. New state is never old.
---@param version integer
---@param f fun(): any
function hp.migrate(version, f) end

---Call `f(data)` for each such event; for "stop", call `f()` when this mod stops.
---@param event string
---@param f fun(data: any): any
---@return hardpoint.Handle
---@overload fun(event: "log", f: fun(event: hardpoint.Log)): hardpoint.Handle
---@overload fun(event: "mod_started", f: fun(event: hardpoint.ModStarted)): hardpoint.Handle
---@overload fun(event: "mod_reloaded", f: fun(event: hardpoint.ModReloaded)): hardpoint.Handle
---@overload fun(event: "mod_stopped", f: fun(event: hardpoint.ModStopped)): hardpoint.Handle
---@overload fun(event: "mod_failed", f: fun(event: hardpoint.ModFailed)): hardpoint.Handle
---@overload fun(event: "commander_changed", f: fun(event: hardpoint.CommanderChanged)): hardpoint.Handle
---@overload fun(event: "shared_value_changed", f: fun(event: hardpoint.SharedValueChanged)): hardpoint.Handle
---@overload fun(event: "dcs_link_changed", f: fun(event: hardpoint.DcsLinkChanged)): hardpoint.Handle
---@overload fun(event: "designation_published", f: fun(event: hardpoint.DesignationPublished)): hardpoint.Handle
---@overload fun(event: "designation_removed", f: fun(event: hardpoint.DesignationRemoved)): hardpoint.Handle
---@overload fun(event: "milestone_reached", f: fun(event: hardpoint.MilestoneReached)): hardpoint.Handle
---@overload fun(event: "mission_ended", f: fun(event: hardpoint.MissionEnded)): hardpoint.Handle
---@overload fun(event: "peer_joined", f: fun(event: hardpoint.PeerJoined)): hardpoint.Handle
---@overload fun(event: "peer_left", f: fun(event: hardpoint.PeerLeft)): hardpoint.Handle
---@overload fun(event: "symbol_changed", f: fun(event: hardpoint.SymbolChanged)): hardpoint.Handle
---@overload fun(event: "chat", f: fun(event: hardpoint.Chat)): hardpoint.Handle
---@overload fun(event: "recon_scan", f: fun(event: hardpoint.ReconScan)): hardpoint.Handle
---@overload fun(event: "recon_scan_refresh", f: fun(event: hardpoint.ReconScanRefresh)): hardpoint.Handle
---@overload fun(event: "recon_hide_targets", f: fun(event: hardpoint.ReconHideTargets)): hardpoint.Handle
---@overload fun(event: "recon_auto_refresh_enabled", f: fun(event: hardpoint.ReconAutoRefreshEnabled)): hardpoint.Handle
---@overload fun(event: "recon_auto_refresh_disabled", f: fun(event: hardpoint.ReconAutoRefreshDisabled)): hardpoint.Handle
---@overload fun(event: "recon_layer_toggled", f: fun(event: hardpoint.ReconLayerToggled)): hardpoint.Handle
---@overload fun(event: "recon_farp_detected", f: fun(event: hardpoint.ReconFarpDetected)): hardpoint.Handle
---@overload fun(event: "recon_farp_lost", f: fun(event: hardpoint.ReconFarpLost)): hardpoint.Handle
---@overload fun(event: "import_noted", f: fun(event: hardpoint.ImportNoted)): hardpoint.Handle
---@overload fun(event: "message", f: fun(event: hardpoint.Message)): hardpoint.Handle
---@overload fun(event: "mark_added", f: fun(event: hardpoint.MarkAdded)): hardpoint.Handle
---@overload fun(event: "mark_removed", f: fun(event: hardpoint.MarkRemoved)): hardpoint.Handle
---@overload fun(event: "menu_clicked", f: fun(event: hardpoint.MenuClicked)): hardpoint.Handle
---@overload fun(event: "effect", f: fun(event: hardpoint.Effect)): hardpoint.Handle
---@overload fun(event: "unit_spawned", f: fun(event: hardpoint.UnitSpawned)): hardpoint.Handle
---@overload fun(event: "unit_destroyed", f: fun(event: hardpoint.UnitDestroyed)): hardpoint.Handle
---@overload fun(event: "unit_hit", f: fun(event: hardpoint.UnitHit)): hardpoint.Handle
---@overload fun(event: "weapon_fired", f: fun(event: hardpoint.WeaponFired)): hardpoint.Handle
---@overload fun(event: "unit_took_off", f: fun(event: hardpoint.UnitTookOff)): hardpoint.Handle
---@overload fun(event: "unit_landed", f: fun(event: hardpoint.UnitLanded)): hardpoint.Handle
---@overload fun(event: "group_destroyed", f: fun(event: hardpoint.GroupDestroyed)): hardpoint.Handle
---@overload fun(event: "zone_entered", f: fun(event: hardpoint.ZoneEntered)): hardpoint.Handle
---@overload fun(event: "zone_left", f: fun(event: hardpoint.ZoneLeft)): hardpoint.Handle
---@overload fun(event: "player_connected", f: fun(event: hardpoint.PlayerConnected)): hardpoint.Handle
---@overload fun(event: "player_disconnected", f: fun(event: hardpoint.PlayerDisconnected)): hardpoint.Handle
---@overload fun(event: "player_joined", f: fun(event: hardpoint.PlayerJoined)): hardpoint.Handle
---@overload fun(event: "player_left", f: fun(event: hardpoint.PlayerLeft)): hardpoint.Handle
---@overload fun(event: "side_changed", f: fun(event: hardpoint.SideChanged)): hardpoint.Handle
---@overload fun(event: "action_refused", f: fun(event: hardpoint.ActionRefused)): hardpoint.Handle
---@overload fun(event: "flag_changed", f: fun(event: hardpoint.FlagChanged)): hardpoint.Handle
---@overload fun(event: "order_failed", f: fun(event: hardpoint.OrderFailed)): hardpoint.Handle
---@overload fun(event: "round_started", f: fun(event: hardpoint.RoundStarted)): hardpoint.Handle
---@overload fun(event: "world_ended", f: fun(event: hardpoint.WorldEnded)): hardpoint.Handle
---@overload fun(event: "dcs.ejected", f: fun(event: hardpoint.dcs.ejected)): hardpoint.Handle
---@overload fun(event: "dcs.base_captured", f: fun(event: hardpoint.dcs.base_captured)): hardpoint.Handle
---@overload fun(event: "dcs.landing_graded", f: fun(event: hardpoint.dcs.landing_graded)): hardpoint.Handle
---@overload fun(event: "luanti.node_dug", f: fun(event: hardpoint.luanti.node_dug)): hardpoint.Handle
---@overload fun(event: "luanti.node_placed", f: fun(event: hardpoint.luanti.node_placed)): hardpoint.Handle
---@overload fun(event: "luanti.item_used", f: fun(event: hardpoint.luanti.item_used)): hardpoint.Handle
---@overload fun(event: "stop", f: fun()): hardpoint.Handle
function hp.on(event, f) end

---Send an event. A mod's own events have a dot in the name.
---@param event string
---@param data? any
function hp.emit(event, data) end

---Call `f()` once, `seconds` from now.
---@param seconds number
---@param f fun(): any
---@return hardpoint.Handle
function hp.after(seconds, f) end

---Call `f()` every `seconds`, counted from now, without drift.
---@param seconds number
---@param f fun(): any
---@return hardpoint.Handle
function hp.every(seconds, f) end

---Call `f(components, dt)` at a point of the frame.
---@param name string
---@param f fun(items: any[], value: number): any
---@param options? hardpoint.SystemOptions
---@return hardpoint.System
function hp.system(name, f, options) end

---Another mod's system, as "mod.name", to `add` plain data to. With `optional`, nil if absent.
---@param name string
---@param options? hardpoint.LookUp
---@return hardpoint.System?
function hp.find_system(name, options) end

---Offer a service: a map of functions, or an object with public methods.
---@param name string
---@param functions any
function hp.provide(name, functions) end

---A service, still usable after its provider reloads. An absent one is an error, or nil with `optional`.
---@param name string
---@param options? hardpoint.LookUp
---@return any
---@overload fun(name: "commander"): hardpoint.CommanderService
---@overload fun(name: "commander", options: hardpoint.LookUp): hardpoint.CommanderService?
---@overload fun(name: "dcs"): hardpoint.DcsService
---@overload fun(name: "dcs", options: hardpoint.LookUp): hardpoint.DcsService?
---@overload fun(name: "designations"): hardpoint.DesignationsService
---@overload fun(name: "designations", options: hardpoint.LookUp): hardpoint.DesignationsService?
---@overload fun(name: "http"): hardpoint.HttpService
---@overload fun(name: "http", options: hardpoint.LookUp): hardpoint.HttpService?
---@overload fun(name: "luanti"): hardpoint.LuantiService
---@overload fun(name: "luanti", options: hardpoint.LookUp): hardpoint.LuantiService?
---@overload fun(name: "milestones"): hardpoint.MilestonesService
---@overload fun(name: "milestones", options: hardpoint.LookUp): hardpoint.MilestonesService?
---@overload fun(name: "net"): hardpoint.NetService
---@overload fun(name: "net", options: hardpoint.LookUp): hardpoint.NetService?
---@overload fun(name: "picture"): hardpoint.PictureService
---@overload fun(name: "picture", options: hardpoint.LookUp): hardpoint.PictureService?
---@overload fun(name: "recon"): hardpoint.ReconService
---@overload fun(name: "recon", options: hardpoint.LookUp): hardpoint.ReconService?
---@overload fun(name: "ui"): hardpoint.UiService
---@overload fun(name: "ui", options: hardpoint.LookUp): hardpoint.UiService?
---@overload fun(name: "weapons"): hardpoint.WeaponsService
---@overload fun(name: "weapons", options: hardpoint.LookUp): hardpoint.WeaponsService?
---@overload fun(name: "world"): hardpoint.WorldService
---@overload fun(name: "world", options: hardpoint.LookUp): hardpoint.WorldService?
function hp.use(name, options) end

---Inside a service call, the id of whoever made it; "host" for an embedding program.
---@return string?
function hp.caller() end

---Run `undo` when the caller of this service goes; elsewhere, when this version of the mod goes. Cancelling the
---handle runs `undo` early. If undos share a `key`, only the last one due is run.
---@param undo fun(): any
---@param options? hardpoint.OwnOptions
---@return hardpoint.Handle
function hp.own(undo, options) end

return hp
