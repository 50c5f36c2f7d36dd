-- JSON-RPC over a Pi's socket, one message a line.
local M = {}

local ANSWER_MS = 3000

---@param handlers { notification: fun(method: string, params: table)?, dialog: fun(dialog: table, answer: fun(result: table))?, closed: fun()? }
function M.connect(path, handlers)
  local pending, next_id, partial, channel = {}, 0, {}, nil

  local function send(message)
    message.jsonrpc = "2.0"
    pcall(vim.fn.chansend, channel, vim.json.encode(message) .. "\n")
  end

  local function receive(line)
    local message = vim.json.decode(line, { luanil = { object = true } })
    if message.method == "ui/dialog" and handlers.dialog then
      handlers.dialog(message.params, function(result)
        send({ id = message.id, result = result })
      end)
    elseif message.method == "ui/dialog" then
      send({ id = message.id, error = { code = -32601, message = "No dialogs here." } })
    elseif message.method then
      (handlers.notification or function() end)(message.method, message.params)
    elseif pending[message.id] then
      local callback = pending[message.id]
      pending[message.id] = nil
      callback(message.error, message.result)
    end
  end

  -- Neovim splits at line feeds: the first piece continues a line, and the last begins one.
  local function on_data(_, pieces)
    if #pieces == 1 and pieces[1] == "" then
      return handlers.closed and handlers.closed()
    end
    for index, piece in ipairs(pieces) do
      table.insert(partial, piece)
      if index < #pieces then
        local line = table.concat(partial)
        partial = {}
        receive(line)
      end
    end
  end

  local ok
  ok, channel = pcall(vim.fn.sockconnect, "pipe", path, { on_data = on_data })
  if not ok or channel == 0 then
    return nil
  end
  return {
    request = function(method, params, callback)
      next_id = next_id + 1
      pending[next_id] = callback
      send({ id = next_id, method = method, params = next(params) and params or vim.empty_dict() })
    end,
    close = function()
      handlers = {}
      pcall(vim.fn.chanclose, channel)
    end,
  }
end

--- The sockets of the Pis that run in `cwd`, or else nearest above it in its repository.
function M.find(cwd)
  local folder = (vim.env.PI_GOALCTL_HOME or vim.env.HOME .. "/.pi/goalctl") .. "/sockets"
  local sessions, asked, answered = {}, {}, 0
  for name in vim.fs.dir(folder) do
    local path = folder .. "/" .. name
    local connection = name:match("%.sock$") and M.connect(path, {})
    if connection then
      table.insert(asked, connection)
      connection.request("initialize", {}, function(_, result)
        answered = answered + 1
        if result then
          sessions[result.session.id] = { path = path, cwd = vim.uv.fs_realpath(result.session.cwd) }
        end
      end)
    end
  end
  vim.wait(ANSWER_MS, function()
    return answered == #asked
  end, 5)
  for _, connection in ipairs(asked) do
    connection.close()
  end

  local here = vim.uv.fs_realpath(cwd)
  local top = vim.fs.root(here, ".git") or here
  for above in vim.fs.parents(here .. "/.") do
    local found = {}
    for _, session in pairs(sessions) do
      if session.cwd == above then
        table.insert(found, session.path)
      end
    end
    if #found > 0 or above == top then
      return found
    end
  end
  return {}
end

return M
