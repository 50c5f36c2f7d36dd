-- The images that go with the next `:Goal start` or `:Goal steer`.
local M = {}

--- A message holds 4 MiB, and base64 adds a third.
local MOST_BYTES = 3000000
local FORMATS = {
  ["^\137PNG"] = "image/png",
  ["^\255\216\255"] = "image/jpeg",
  ["^GIF8"] = "image/gif",
  ["^RIFF....WEBP"] = "image/webp",
}

local images, bytes = {}, 0

--- Returns why it could not be added, if it could not.
function M.add(path)
  local stat = vim.uv.fs_stat(path)
  local file = stat and stat.type == "file" and io.open(path, "rb")
  if not file then
    return ("Could not read %s."):format(path)
  end
  local data = file:read(MOST_BYTES + 1) or ""
  file:close()
  if bytes + #data > MOST_BYTES then
    return "The images of one message may hold 3 MB in all."
  end
  for start, format in pairs(FORMATS) do
    if data:match(start) then
      table.insert(images, { type = "image", data = vim.base64.encode(data), mimeType = format })
      bytes = bytes + #data
      return nil
    end
  end
  return ("%s is not a PNG, JPEG, GIF or WebP image."):format(path)
end

function M.waiting()
  return images[1] and images
end

function M.clear()
  images, bytes = {}, 0
end

return M
