-- Items that wait for their feed to be delivered. `parcels` maps each parcel to the worker that sees to it.

-- Whether this worker is the first of the job to name this destination.
function steps.reserve(place)
  return call('HSETNX', 'places', place, worker)
end

function steps.pack(parcel, label, block)
  -- A worker that comes back late must not begin a delivered parcel anew: that rest could replace the whole.
  if call('SISMEMBER', 'delivered', parcel) == 1 then
    return
  end
  if call('HSETNX', 'labels', parcel, label) == 1 then
    call('HSET', 'parcels', parcel, worker)
  end
  call('RPUSH', 'parcel:' .. parcel, block)
end

function steps.delivered(parcel)
  call('SADD', 'delivered', parcel)
  call('HDEL', 'parcels', parcel)
  call('HDEL', 'labels', parcel)
  call('UNLINK', 'parcel:' .. parcel)
end

function steps.abandon(parcel)
  if call('HGET', 'parcels', parcel) == worker then
    call('HSET', 'parcels', parcel, '')
  end
end

-- Gives the number of parcels that living workers see to, and one that nobody did, which is now this worker's.
function steps.adopt()
  local owners, in_hand = call('HGETALL', 'parcels'), 0
  for at = 1, #owners, 2 do
    local parcel = owners[at]
    if not is_alive(owners[at + 1]) then
      call('HSET', 'parcels', parcel, worker)
      return { in_hand, parcel, call('HGET', 'labels', parcel) }
    end
    in_hand = in_hand + 1
  end
  return { in_hand }
end
