// The shapes of what only the admin is sent, for the type checker. Nothing loads this file.

/**
 * @typedef {{seq: number, mission_time: number, event: string, source: string | null, level: string, text: string,
 *   routine: boolean, nth: number, about: string}} LogEntry
 * @typedef {{phase: string, message: string, file: string | null, line: number | null,
 *   traceback: string | null}} ModError
 * @typedef {{id: string, status: string, version: string | null, language: string | null, ms_per_frame: number,
 *   memory_bytes?: number | null, errors: number, error: ModError | null, refused: ModError | null,
 *   waits_for: string | null}} Mod
 * @typedef {{name: string, point: string, before: string[], after: string[], every: number | null,
 *   components: number, diagnostics: unknown}} System
 * @typedef {{name: string, index: number, at: number | null, reached: boolean, waits_for: string | null,
 *   count: number, waiting: boolean}} Milestone
 * @typedef {{text: string, holds: boolean, due: number | null, depth: number, progress: number | null}} Part
 * @typedef {{outcome: string, milestone: string} | null} Ending
 * @typedef {{mission_time: number, milestones: (Milestone & {parts: Part[]})[], ending: Ending,
 *   flags: Record<string, number>, version: number}} Story
 * @typedef {{kind: string, name: string, does: string[], is_timed: boolean, may_end: boolean, box?: number[]}} StoryNode
 * @typedef {{nodes: StoryNode[], links: {cause: number, effect: number, hinders: boolean, points: number[][]}[],
 *   links_left_out: number, flags: string[], width: number, height: number, version: number}} StoryGraph
 * @typedef {{player: string, side: string, unit: string | null, roles: string[]}} Player
 * @typedef {{mod: string, action: string, count: number, rules: {text: string, message: string | null}[],
 *   zones: string[], refusals: {player: string, mission_time: number}[]}} Rules
 * @typedef {{t: number, state: string, speed: number, failures: number, left_record_at: number | null,
 *   start: number, going_to: number | null}} Replay
 * @typedef {{t: number, kind: string, text: string}} Moment
 * @typedef {{mission: string, t: number, peer: number, peers: number[], commander: number | null,
 *   mission_time: number, mods: Mod[], systems: System[], milestones: Milestone[], ending: Ending,
 *   source: {address: string, state: string, problem: string} | null, refused_settings: ModError[],
 *   players: {player: string, unit: string, side: string}[], connected: Player[], rules: Rules[],
 *   replay: Replay | null}} Status
 * @typedef {{side: string, radar: string | null, clients: number, contacts: number, computed: number,
 *   skipped: number}} View
 * @typedef {{timings: Record<string, {median_ms: number, p99_ms: number, max_ms: number}>, views: View[],
 *   clients: number, units: number, worker_pid: number, worker_restarts: number}} Stats
 * @typedef {{label: string, path: string[], items?: MenuItem[]}} MenuItem
 */

export {};
