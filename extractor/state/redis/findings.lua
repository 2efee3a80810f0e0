-- What crawls of whole sites have found. The rules are in state/findings.py.

-- `counters` names the fields of `found_counts` that are not zero, in the order of their seeds.
local function add_to_count(seed, counter, amount)
  if counter ~= '' and amount ~= 0 then
    local name = seed .. ' ' .. counter
    if call('HINCRBY', 'found_counts', name, amount) == 0 then
      call('HDEL', 'found_counts', name)
      call('ZREM', 'counters', name)
    else
      call('ZADD', 'counters', 0, name)
    end
  end
end

function steps.found_counts(seed)
  local found = {}
  for _, name in ipairs(call('ZRANGEBYLEX', 'counters', '[' .. seed .. ' ', '(' .. seed .. '!')) do
    found[#found + 1] = { string.sub(name, #seed + 2), call('HGET', 'found_counts', name) }
  end
  return found
end

function steps.note_found(seed, counter, owner)
  local owners, new = {}, 0
  for at = FIRST + 3, #ARGV do
    new = new + call('HSETNX', 'found', ARGV[at], owner)
    owners[#owners + 1] = call('HGET', 'found', ARGV[at])
  end
  add_to_count(seed, counter, new)
  return owners
end

-- All sets are one sorted set, in which each member starts with its seed and the name of its set.
function steps.hold(seed, counter)
  local new = 0
  for at = FIRST + 2, #ARGV do
    new = new + call('ZADD', 'held', 0, ARGV[at])
  end
  add_to_count(seed, counter, new)
end

function steps.drop_held(seed, counter)
  local dropped = 0
  for at = FIRST + 2, #ARGV do
    dropped = dropped + call('ZREM', 'held', ARGV[at])
  end
  add_to_count(seed, counter, -dropped)
end
