-- The frame of every call, and the workers of a job. link.py joins the .lua files of this folder into one script.
-- ARGV: the job's prefix, its token, the worker, the call's number, the lease in seconds, the step, its arguments.
-- Ids and item keys have 63 bits, more than a Lua number holds, so they stay strings throughout.

local prefix, token, worker, serial = ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4])
local lease_seconds, step, FIRST = tonumber(ARGV[5]), ARGV[6], 7
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
local steps = {}

-- All that a finished job leaves behind. Queues go when they are empty, and buckets and pauses run out.
local LASTING = {
  'job', 'facts', 'seen', 'joins', 'seeds', 'order', 'listed', 'emitted', 'pages', 'over', 'troubled', 'sites',
  'claims', 'owners', 'places', 'delivered', 'workers', 'replies', 'found', 'found_counts', 'counters', 'held',
}

local function call(command, name, ...)
  return redis.call(command, prefix .. name, ...)
end

local function exact(number)
  return string.format('%.17g', number)
end

-- When no worker at all was heard from for a while, Redis itself may have been away. Then the living get half a
-- lease to speak up before anyone is taken for dead.
local function note_pulse()
  local pulse = tonumber(call('HGET', 'job', 'pulse') or now)
  if now - pulse > lease_seconds / 2 then
    call('HSET', 'job', 'truce', exact(now + lease_seconds / 2))
  end
  call('HSET', 'job', 'pulse', exact(now))
end

local function is_truce()
  return tonumber(call('HGET', 'job', 'truce') or 0) > now
end

local function is_alive(other)
  local until_when = call('ZSCORE', 'workers', other)
  return until_when and (tonumber(until_when) > now or is_truce())
end

-- Gives the job's record, which is this worker's own if the name was free.
function steps.join(record, new_token)
  if call('HSETNX', 'job', 'record', record) == 1 then
    call('HSET', 'job', 'token', new_token)
  end
  return call('HMGET', 'job', 'record', 'token')
end

function steps.stay()
  for _, name in ipairs(LASTING) do
    call('PERSIST', name)
  end
end

function steps.beat() end

function steps.leave(keep_seconds)
  call('ZREM', 'workers', worker)
  call('HDEL', 'replies', worker)
  local others = call('ZCOUNT', 'workers', exact(now), '+inf')
  if tonumber(keep_seconds) > 0 and others + call('EXISTS', 'tasks') + call('EXISTS', 'parcels') == 0 then
    for _, name in ipairs(LASTING) do
      call('PEXPIREAT', name, string.format('%d', (now + keep_seconds) * 1000))
    end
  end
end

function steps.spend(tokens, dollars)
  call('HINCRBY', 'job', 'tokens', tokens)
  call('HINCRBYFLOAT', 'job', 'dollars', dollars)
end

function steps.unlock(key)
  if redis.call('GET', key) == worker then
    redis.call('DEL', key)
  end
end

-- Takes the lock, or renews it.
function steps.lock(key)
  if (redis.call('GET', key) or worker) ~= worker then
    return 0
  end
  redis.call('SET', key, worker, 'PX', math.ceil(lease_seconds * 1000))
  return 1
end

-- A call whose reply was lost is sent again under the same number, and gets the same reply with no second effect.
local function run()
  -- Only the first few arguments are spread: Lua's stack is too small for a long list.
  local function perform()
    return steps[step](unpack(ARGV, FIRST, math.min(#ARGV, FIRST + 15))) or 0
  end
  if step == 'join' then
    return perform()
  end
  if call('HGET', 'job', 'token') ~= token then
    return redis.error_reply('GONE the job is no longer there')
  end
  if step == 'leave' then
    return perform()
  end
  -- Redis refuses a script for want of memory at its first write or never, so a step is not cut in half.
  call('ZADD', 'workers', exact(now + lease_seconds), worker)
  note_pulse()
  local last = call('HGET', 'replies', worker)
  if last then
    local last_serial, last_reply = cmsgpack.unpack(last)
    if serial <= last_serial then
      return last_reply
    end
  end
  local reply = perform()
  call('HSET', 'replies', worker, cmsgpack.pack(serial, reply))
  return reply
end
