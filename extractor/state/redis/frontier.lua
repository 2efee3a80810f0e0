-- The frontier's steps. The rules that they serve, ranks and deaths among them, are in state/frontier.py.

local function wake(site, at)
  call('ZADD', 'sites', 'LT', at, site)
end

local function tally_of(seed, url)
  local stored = call('HGET', 'seeds', seed)
  if stored then
    return cjson.decode(stored)
  end
  call('RPUSH', 'order', seed)
  return { url = url, evidence = '' }
end

local function save(seed, tally)
  call('HSET', 'seeds', seed, cjson.encode(tally))
end

local function grow(tally, name, amount)
  tally[name] = (tally[name] or 0) + amount
end

local function note_trouble(tally, trouble, reason)
  if trouble ~= '' and not tally.trouble then
    tally.trouble, tally.reason = trouble, reason
  end
end

local function has_room(max_pages)
  return max_pages == '' or tonumber(call('HGET', 'job', 'admitted') or 0) < tonumber(max_pages)
end

-- `list` is the tally that the task counts for: its seed's, or that of a link.
local function tally_for(seed, seed_url, list, list_url)
  if list == seed then
    return tally_of(seed, seed_url)
  end
  save(seed, tally_of(seed, seed_url))
  local tally = tally_of(list, list_url)
  tally.parent = tally.parent or seed
  return tally
end

-- Counts an item once for a seed that is not the first to lead to it.
local function share(seed, list, key, first_seed)
  if first_seed and first_seed ~= '0' and first_seed ~= seed and call('HSETNX', 'listed', seed .. ' ' .. key, 0) == 1 then
    local tally = tally_of(list, '')
    grow(tally, 'shared', 1)
    save(list, tally)
  end
end

local function add_one(max_pages, over_reason, id, seed, seed_url, list, list_url, site, rank, role, has_card, task)
  if call('HSETNX', 'seen', id, list) == 0 then
    local first_list = call('HGET', 'seen', id)
    local first_seed = cjson.decode(call('HGET', 'seeds', first_list) or '{}').parent or first_list
    if first_list ~= list and (role == 'seed' or role == 'next') then
      local tally = tally_for(seed, seed_url, list, list_url)
      tally.joined = true
      save(list, tally)
    end
    if first_seed ~= seed and has_card == '0' then
      call('ZADD', 'joins', 0, seed .. ' ' .. first_seed)
    end
    if role == 'detail' then
      share(seed, list, id, first_seed)
    end
    return 'seen'
  end
  local tally, admitted = tally_for(seed, seed_url, list, list_url), has_room(max_pages)
  if admitted then
    grow(tally, 'open', 1)
    call('HINCRBY', 'job', 'admitted', 1)
    call('HSET', 'tasks', id, task)
    call('ZADD', 'queue:' .. site, rank, id)
    wake(site, exact(now))
  else
    note_trouble(tally, 'partial', over_reason)
    call('RPUSH', 'over', task .. '\n' .. over_reason)
  end
  save(list, tally)
  return admitted and 'queued' or 'over'
end

function steps.add(max_pages, over_reason)
  local admissions = {}
  for at = FIRST + 2, #ARGV, 10 do
    admissions[#admissions + 1] = add_one(max_pages, over_reason, unpack(ARGV, at, at + 9))
  end
  return { call('HGET', 'job', 'admitted') or '0', admissions }
end

function steps.spend_page(max_pages)
  return has_room(max_pages) and call('HINCRBY', 'job', 'admitted', 1)
end

-- A lease is "ID WORKER NUMBER SITE". Only the one that `holders` names for the task has any say.
local function holds(lease)
  local id, site = string.match(lease, '^(%d+) %S+ %d+ (.*)$')
  if call('HGET', 'holders', id) == lease then
    return id, site
  end
end

local function end_lease(id)
  call('ZREM', 'leases', id)
  call('HDEL', 'holders', id)
end

local function take_back_expired()
  for _, id in ipairs(call('ZRANGEBYSCORE', 'leases', '-inf', exact(now), 'LIMIT', 0, 200)) do
    local _, site = holds(call('HGET', 'holders', id))
    end_lease(id)
    call('HINCRBY', 'deaths', id, 1)
    call('ZADD', 'queue:' .. site, 1, id)
    wake(site, exact(now))
  end
end

local function paused_for(site)
  return math.max(call('PTTL', 'pause:' .. site), 0) / 1000
end

-- Takes the site's best task, and sets the site's next turn whether there is one or not.
local function lease_from(site)
  local queue, pause = 'queue:' .. site, paused_for(site)
  local id = pause == 0 and call('ZREVRANGEBYSCORE', queue, exact(now), '-inf', 'LIMIT', 0, 1)[1]
  local turn = (id or pause > 0) and exact(now + pause) or call('ZRANGE', queue, 0, 0, 'WITHSCORES')[2]
  if turn then
    call('ZADD', 'sites', turn, site)
  else
    call('ZREM', 'sites', site)
  end
  if id then
    local lease = table.concat({ id, worker, ARGV[4], site }, ' ')
    call('ZREM', queue, id)
    call('ZADD', 'leases', exact(now + lease_seconds), id)
    call('HSET', 'holders', id, lease)
    local deaths, kept = call('HGET', 'deaths', id) or '0', call('HGET', 'kept', id) or '0'
    return { lease, call('HGET', 'tasks', id), deaths, kept, call('HGET', 'job', 'admitted') }
  end
end

function steps.lease()
  if not is_truce() then
    take_back_expired()
  end
  local busy = {}
  for at = FIRST, #ARGV do
    busy[ARGV[at]] = true
  end
  -- Each round puts off or drops a site with nothing due. The bound keeps Redis free for other workers.
  for _ = 1, 1000 do
    local site
    for _, due in ipairs(call('ZRANGEBYSCORE', 'sites', '-inf', exact(now), 'LIMIT', 0, #ARGV - FIRST + 2)) do
      site = site or (not busy[due] and due)
    end
    local leased = site and lease_from(site)
    if leased or not site then
      return leased
    end
  end
end

function steps.renew()
  for at = FIRST, #ARGV do
    local id = holds(ARGV[at])
    if id then
      call('ZADD', 'leases', exact(now + lease_seconds), id)
    end
  end
end

-- Ends a lease that still holds, with its claims on items that never reached the feeds.
local function settle(lease, unkept)
  local id, site = holds(lease)
  for key in string.gmatch(unkept, '%S+') do
    if call('HGET', 'claims', key) == lease then
      call('HDEL', 'claims', key)
    end
  end
  if id then
    end_lease(id)
    call('HDEL', 'deaths', id)
    call('HDEL', 'kept', id)
  end
  return id, site
end

function steps.release(lease, unkept, task, delay)
  local id, site = settle(lease, unkept)
  if id then
    call('HSET', 'tasks', id, task)
    call('ZADD', 'queue:' .. site, exact(now + delay), id)
    wake(site, exact(now + delay))
  end
  return id and 1
end

function steps.finish(lease, unkept, seed, items, total, trouble, reason, evidence, doubt, empty, extra, line, to_redo)
  local id = settle(lease, unkept)
  if not id then
    return 0
  end
  local tally = tally_of(seed, '')
  grow(tally, 'pages', 1)
  grow(tally, 'items', items)
  grow(tally, 'open', -1)
  note_trouble(tally, trouble, reason)
  if evidence ~= '' then
    tally.evidence = evidence
  end
  if empty ~= '0' then
    grow(tally, 'empty', empty)
  end
  for name, value in pairs({ doubt = doubt, total = total, extra = extra }) do
    tally[name] = tally[name] or (value ~= '' and value or nil)
  end
  save(seed, tally)
  call('HDEL', 'tasks', id)
  call('RPUSH', 'pages', line)
  if to_redo ~= '' then
    call('RPUSH', 'troubled', to_redo)
  end
  return 1
end

function steps.pending()
  return call('HLEN', 'tasks')
end

-- A listed key holds "BATCH MARK". Version 1 stored no mark.
function steps.note_listed(seed, seed_url, batch)
  local new, earlier = 0, {}
  for at = FIRST + 3, #ARGV, 2 do
    if call('HSETNX', 'listed', ARGV[at], batch .. ' ' .. ARGV[at + 1]) == 1 then
      new = new + 1
    else
      local first_batch, mark = string.match(call('HGET', 'listed', ARGV[at]), '^(%d+) ?(%d*)$')
      if first_batch ~= batch then
        earlier[#earlier + 1] = { ARGV[at], mark }
      end
    end
  end
  local tally = tally_of(seed, seed_url)
  grow(tally, 'listed', new)
  save(seed, tally)
  return earlier
end

-- A claim lasts as long as its lease, so the items of a page that died in flight can be emitted again.
function steps.claim(lease, key, seed, list)
  if not holds(lease) then
    return 0
  end
  local earlier = call('HGET', 'claims', key)
  if call('SISMEMBER', 'emitted', key) == 1 or (earlier and holds(earlier)) then
    share(seed, list, key, call('HGET', 'owners', key))
    return 0
  end
  call('HSET', 'claims', key, lease)
  call('HSET', 'owners', key, seed)
  return 1
end

-- `kept` counts a task's items until it is settled, so that those emitted before a death still count for it.
function steps.keep()
  for at = FIRST, #ARGV do
    local lease = call('HGET', 'claims', ARGV[at])
    local id = lease and holds(lease)
    if call('SADD', 'emitted', ARGV[at]) == 1 and id and string.sub(ARGV[at], 1, 1) ~= '-' then
      call('HINCRBY', 'kept', id, 1)
    end
    call('HDEL', 'claims', ARGV[at])
  end
end

function steps.inherit_pages()
  for at = FIRST, #ARGV do
    call('HSETNX', 'seen', ARGV[at], 0)
  end
end

function steps.take_turn(site, interval, burst)
  interval = tonumber(interval)
  -- The bucket is one number: the time at which it will be full again.
  local full_at = math.max(tonumber(call('GET', 'bucket:' .. site) or 0), now)
  local wait = math.max(paused_for(site), interval > 0 and full_at - (burst - 1) * interval - now or 0)
  if wait <= 0 and interval > 0 then
    call('SET', 'bucket:' .. site, exact(full_at + interval), 'PX', math.ceil((full_at + interval - now) * 1000) + 1)
  end
  return exact(wait)
end

function steps.pause(site, seconds)
  if tonumber(seconds) > paused_for(site) then
    call('SET', 'pause:' .. site, 1, 'PX', math.ceil(seconds * 1000))
  end
end

function steps.put(name, value)
  call('HSET', 'facts', name, value)
end
