-- Applies batches of writes. Each applies whole if every key that it checks has the expected
-- version, and else not at all. Returns the numbers of the checks that failed.
--
-- KEYS  the hash of channel heads, the journal and its counters; the keys of the checks; and
--       any others that are written
-- ARGV  PUBLISH or SPUBLISH, and then for each batch:
--         how many values follow, and how many checks, commands and events it has, the last
--           empty if it leaves the journal alone;
--         for each check a version, which is empty for a key that must be absent;
--         for the journal: the events, its limit in bytes, and the time before which entries go;
--         for each command how many words it has, and then those;
--         and for each message its channel and its payload
--
-- Lua hashes every byte of each string that it makes, which costs more than a call does. So a
-- check reads only the version, and a long payload is not joined to its number.
local call, KEYS, ARGV = redis.call, KEYS, ARGV
local heads, journal, counters, publish = KEYS[1], KEYS[2], KEYS[3], ARGV[1]
local failed, checked, start = {}, 0, 2
local events, count, limit, keepFrom = {}, 0

while ARGV[start] do
  local last, checks, commands = start + tonumber(ARGV[start]), tonumber(ARGV[start + 1]), tonumber(ARGV[start + 2])
  local at, failedBefore = start + 4, #failed
  for number = checked + 1, checked + checks do
    if call('GETRANGE', KEYS[3 + number], '0', '7') ~= ARGV[at] then failed[#failed + 1] = number end
    at = at + 1
  end
  if #failed == failedBefore then
    if ARGV[start + 3] ~= '' then
      events[#events + 1], count = ARGV[at], count + tonumber(ARGV[start + 3])
      limit, keepFrom, at = tonumber(ARGV[at + 1]), tonumber(ARGV[at + 2]), at + 3
    end
    for _ = 1, commands do
      local to = at + tonumber(ARGV[at])
      call(unpack(ARGV, at + 1, to))
      at = to + 1
    end
    for i = at, last, 2 do
      local channel, payload = ARGV[i], ARGV[i + 1]
      local number = call('HINCRBY', heads, channel, '1')
      if #payload < 512 then
        call(publish, channel, string.format('%d ', number) .. payload)
      else
        call(publish, channel, string.format('%d', number))
        call(publish, channel, payload)
      end
    end
  end
  checked, start = checked + checks, last + 1
end
if not limit then return failed end

local entry, newest = events[2] and table.concat(events) or events[1]
if count > 0 then
  local first = call('HINCRBY', counters, 'journalEvents', count) - count + 1
  newest = call('XADD', journal, '*', 'first', string.format('%d', first), 'events', entry)
end
local size = call('HINCRBY', counters, 'journalBytes', #entry)
if count > 0 and size <= limit then return failed end

-- Removes the journal's oldest entries, but never the one just added. It goes somewhat below the
-- limit, so that few calls have to. One removes at most 64, and the next goes on.
for _ = 1, 4 do
  local ids = {}
  for _, old in ipairs(call('XRANGE', journal, '-', '+', 'COUNT', '16')) do
    if size <= limit - limit / 16 and tonumber(string.match(old[1], '^%d+')) >= keepFrom then break end
    if old[1] == newest then
      size = #old[2][4] -- which also corrects the count, should someone have deleted the stream
      break
    end
    ids[#ids + 1], size = old[1], size - #old[2][4]
  end
  if #ids > 0 then call('XDEL', journal, unpack(ids)) end
  if #ids < 16 then break end
end
call('HSET', counters, 'journalBytes', string.format('%d', size))
return failed
