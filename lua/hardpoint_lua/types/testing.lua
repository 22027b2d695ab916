---@meta
-- What a *_test.lua file has, for editors. docs/testing.md describes each member.

---@alias hardpoint.Where table<string, any>|fun(data: any): any

---@class hardpoint.TestPeer
---@field now fun(): number
---@field use fun(service: string): any
---@field events fun(name: string, where?: hardpoint.Where): any[]
---@field logs fun(): string[]
---@field messages fun(player?: string): string[]
---@field panels fun(player: string): string[]
---@field marks fun(player?: string): table[]
---@field designations fun(code?: integer|string): table[]
---@field menu fun(player: string): string[]
---@field unit fun(name: string): table?
---@field state fun(mod: string): table
---@field spawn fun(unit: table)
---@field move fun(name: string, position: table)
---@field destroy fun(name: string, blame?: table)
---@field damage fun(name: string, share: number, blame?: table)
---@field say fun(player: string, text: string)
---@field place_mark fun(player: string, position: table, text: string)
---@field connect fun(player: string, id?: string): boolean
---@field disconnect fun(player: string)
---@field attempt fun(player: string, action: string, details?: table): boolean
---@field join fun(player: string, unit: string): boolean
---@field leave fun(player: string)
---@field click fun(player: string, path: string|string[])
---@field reach fun(milestone: string): boolean
---@field emit fun(event: string, data?: any)
---@field requests fun(): table[]
---@field answer fun(url: string, reply: table)
---@field calls fun(name: string): any[][]
---@field reply fun(name: string, result?: any, error?: string)

---@class hardpoint.TestGame: hardpoint.TestPeer
---@field open fun(options?: string|table)
---@field advance fun(seconds: number)
---@field run_until fun(event: string, where?: hardpoint.Where, timeout?: number): any
---@field play_to fun(moment: string|number)
---@field reload fun(mod: string, source?: string)
---@field peer fun(id: integer): hardpoint.TestPeer
---@field add_peer fun(id: integer)
---@field drop_peer fun(id: integer)
---@field close fun()
game = {}

---@type fun(name: string, body: fun())
describe = nil

---@type fun(name: string, body: fun())
it = nil

---@type fun(f: fun())
before_each = nil

---@type fun(f: fun())
after_each = nil

---@class hardpoint.Assertions
---@field equal fun(expected: any, actual: any)
---@field equals fun(expected: any, actual: any)
---@field same fun(expected: any, actual: any)
---@field near fun(expected: number, actual: any, tolerance?: number)
---@field matches fun(pattern: string, actual: any)
---@field truthy fun(actual: any)
---@field falsy fun(actual: any)
---@field is_true fun(actual: any)
---@field is_false fun(actual: any)
---@field is_nil fun(actual: any)
---@field has_error fun(f: function, text?: string)
---@field are hardpoint.Assertions
---@field is hardpoint.Assertions
assert = {}
