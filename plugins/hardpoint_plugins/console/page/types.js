// The shapes of the server's messages, for the type checker. Nothing loads this file.

/**
 * @import {LogEntry, Stats, Status, Story} from "./admin-types.js"
 * @typedef {{x: number, z: number}} Ground Metres north and east.
 * @typedef {{x: number, y: number, z: number}} Position
 * @typedef {{token?: string, side?: string, name?: string, password?: string}} Credentials
 * @typedef {{role: string, side: string, mission: string, mode: string, symbols: string[], replay: boolean}} Welcome
 * @typedef {{south: number, north: number, west: number, east: number, rows: number, columns: number,
 *   heights: string}} Terrain
 * @typedef {{unit: string, side: string, kind: string, type: string, position: Position, velocity: Position,
 *   heading: number, symbol: string, label: string, player?: string | null, detection_range?: number | null,
 *   emitting?: boolean | null, group?: string | null}} Contact
 * @typedef {{side: string, radar: string | null, t: number, contacts: Contact[]}} Picture
 * @typedef {{side: string, x: number, z: number}} Bullseye
 * @typedef {{latitude: number, longitude: number, mgrs: string | null, convergence: number}} Place
 * @typedef {{x: number, z: number, reach: number, outlines: {kind: string, points: number[]}[] | null,
 *   graticule: {axis: "latitude" | "longitude", degrees: number, points: number[]}[],
 *   airfields: (Ground & {name: string})[]}} Chart
 * @typedef {{shape: string, points?: Ground[], radius?: number}} Shape
 * @typedef {{id: number, position: Position, text: string, color: string, shapes: Shape[]}} Mark
 * @typedef {{designator: string, code: number, position: Position}} Laser
 * @typedef {Ground & {name: string, radius: number, corners: Ground[], velocity: Position | null, t: number | null}} Zone
 * @typedef {{weapon: string, side: string | null, position: Position, velocity: Position, t: number | null,
 *   shown_at?: string}} Weapon
 * @typedef {{kind: string, position: Position, color: string}} Effect
 * @typedef {{mission_time: number, side: string, sender: string, origin: string, text: string}} Chat
 */

/**
 * What the bus carries: the server's messages, then the page's own.
 * @typedef {{
 *   welcome: Welcome, terrain: Terrain, picture: Picture, marks: {marks: Mark[]}, lasers: {lasers: Laser[]},
 *   symbol: {unit: string, symbol: string, label: string}, chat: Chat, status: Status, stats: Stats,
 *   zones: {zones: Zone[]}, weapons: {weapons: Weapon[]}, effects: {effects: Effect[]}, overlays: null,
 *   clock: {mission_time: number}, message: {mission_time: number, side: string | null, text: string},
 *   events: {events: LogEntry[]}, error: {message: string},
 *   heartbeat: {frozen: boolean, game: string | null, silent_seconds: number | null},
 *   connection: "connecting" | "live" | "silent", refused: string, scene: null, locate: string,
 *   geography: {projected: boolean, bullseyes: Bullseye[]}, chart: Chart, where: {places: Record<string, Place | null>},
 *   charted: null, placed: null, section: string, ended: {story: Story | null}, time: {t: number, speed: number},
 * }} Topics
 */

export {};
