-- `Weapon.flag`: one bit for each kind of weapon, and the game's names for sets of them.
local flag = import("api").globals.Weapon.flag

local BITS = [[LGB TvGB SNSGB HEBomb Penetrator NapalmBomb FAEBomb ClusterBomb Dispencer CandleBomb LightRocket
  MarkerRocket CandleRocket HeavyRocket AntiRadarMissile AntiShipMissile AntiTankMissile FireAndForgetASM LaserASM
  TeleASM CruiseMissile SRAAM MRAAM LRAAM IR_AAM SAR_AAM AR_AAM GUN_POD BuiltInCannon AntiRadarMissile2 ParachuteBomb
  Torpedo Decoys SmokeShell IlluminationShell SubmunitionDispenserShell GuidedShell]]
local SETS = {
  NoWeapon = 0, AllWeapon = -1, AnyWeapon = 265214230526, ArmWeapon = 213674609662, MarkerWeapon = 51539620864,
  GuidedWeapon = 137707356174, UnguidedWeapon = 2952822768, AnyAAWeapon = 1069547520, AnyAGWeapon = 2956984318,
  AnyBomb = 2147485694, GuidedBomb = 14, AnyUnguidedBomb = 2147485680, AnyRocket = 30720, AnyTorpedo = 4294967296,
  AnyMissile = 268402688, AnyAutonomousMissile = 36012032, AnyAAM = 264241152, AnyASM = 4161536,
  GuidedASM = 1572864, TacticASM = 1835008,
  Cannons = 805306368, AnyShell = 258503344128, ConventionalShell = 206963736576, MarkerShell = 51539607552,
}

local bit = 2
for name in string.gmatch(BITS, "%S+") do
  flag[name], bit = bit, bit * 2
end
for name, value in pairs(SETS) do
  flag[name] = value
end

return {}
