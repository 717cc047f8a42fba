-- Asks which calls the user may not make, without making any.
--
-- KEYS[1]  a key that the user may read and write
-- ARGV     the calls, as words with spaces between; $ stands for the key
--
-- Returns the commands refused. The embedded server has no users, and refuses none.
local refused = {}
if not redis.acl_check_cmd then return refused end
for _, call in ipairs(ARGV) do
  local words = {}
  for word in string.gmatch(call, '%S+') do words[#words + 1] = word == '$' and KEYS[1] or word end
  if not redis.acl_check_cmd(unpack(words)) then refused[#refused + 1] = words[1] end
end
return refused
