-- The result of a call, or nil: a getter can raise on what has just been removed.
return function(f, ...)
  local worked, result = pcall(f, ...)
  return worked and result or nil
end
