// The shapes of the server's messages, for the type checker. Nothing loads this file.

/**
 * @typedef {{x: number, z: number}} Ground Metres north and east.
 * @typedef {{x: number, y: number, z: number}} Position
 * @typedef {{token?: string, side?: string, name?: string, password?: string}} Credentials
 * @typedef {{role: string, side: string, mission: string, mode: string, symbols: string[]}} Welcome
 * @typedef {{south: number, north: number, west: number, east: number, rows: number, columns: number,
 *   heights: string}} Terrain
 * @typedef {{unit: string, side: string, kind: string, type: string, position: Position, velocity: Position,
 *   heading: number, symbol: string, label: string, player?: string | null, detection_range?: number | null}} Contact
 * @typedef {{side: string, radar: string | null, t: number, contacts: Contact[]}} Picture
 * @typedef {{shape: string, points?: Ground[], radius?: number}} Shape
 * @typedef {{id: number, position: Position, text: string, color: string, shapes: Shape[]}} Mark
 * @typedef {{designator: string, code: number, position: Position}} Laser
 * @typedef {{t: number, side: string, sender: string, origin: string, text: string}} Chat
 * @typedef {{seq: number, t: number, event: string, source: string | null, level: string, text: string,
 *   routine: boolean}} LogEntry
 * @typedef {{phase: string, message: string, file: string | null, line: number | null,
 *   traceback: string | null}} ModError
 * @typedef {{id: string, status: string, version: string | null, language: string | null, ms_per_frame: number,
 *   memory_bytes?: number | null, errors: number, error: ModError | null}} Mod
 * @typedef {{name: string, point: string, before: string[], after: string[], every: number | null,
 *   components: number, diagnostics: unknown}} System
 * @typedef {{name: string, index: number, at: number, reached: boolean}} Milestone
 * @typedef {{mission: string, t: number, peer: number, peers: number[], commander: number | null,
 *   mission_time: number | null, mods: Mod[], systems: System[], milestones: Milestone[],
 *   players: {player: string, unit: string, side: string}[]}} Status
 * @typedef {{side: string, radar: string | null, clients: number, contacts: number, computed: number,
 *   skipped: number}} View
 * @typedef {{timings: Record<string, {median_ms: number, p99_ms: number, max_ms: number}>, views: View[],
 *   clients: number, units: number, worker_pid: number, worker_restarts: number}} Stats
 * @typedef {{label: string, path: string[], items?: MenuItem[]}} MenuItem
 */

/**
 * What the bus carries: the server's messages, then the page's own.
 * @typedef {{
 *   welcome: Welcome, terrain: Terrain, picture: Picture, marks: {marks: Mark[]}, lasers: {lasers: Laser[]},
 *   symbol: {unit: string, symbol: string, label: string}, chat: Chat, status: Status, stats: Stats,
 *   events: {events: LogEntry[]}, error: {message: string},
 *   connection: "connecting" | "live" | "reconnecting", refused: string, scene: null, locate: string,
 * }} Topics
 */

export {};
