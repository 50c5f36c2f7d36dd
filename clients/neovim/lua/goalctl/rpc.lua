-- JSON-RPC over a Pi's socket, one message a line.
local M = {}

local function ignore() end

--- `dialog` returns the way to withdraw the dialog.
---@param handlers { notification: fun(method: string, params: table)?, dialog: (fun(dialog: table, answer: fun(result: table)): function)?, closed: fun()? }
function M.connect(path, handlers)
  local pending, dialogs, next_id, partial, channel = {}, {}, 0, {}, nil

  local function send(message)
    message.jsonrpc = "2.0"
    pcall(vim.fn.chansend, channel, vim.json.encode(message) .. "\n")
  end

  local function withdraw(id)
    local take_down = dialogs[id] or ignore
    dialogs[id] = nil
    take_down()
  end

  local function ask(id, dialog)
    if not handlers.dialog then
      return send({ id = id, error = { code = -32601, message = "No dialogs here." } })
    end
    dialogs[id] = handlers.dialog(dialog, function(result)
      dialogs[id] = nil
      send({ id = id, result = result })
    end)
  end

  local function receive(line)
    local ok, message = pcall(vim.json.decode, line, { luanil = { object = true } })
    if not ok or type(message) ~= "table" then
      return
    elseif message.method == "ui/dialog" then
      ask(message.id, message.params)
    elseif message.method == "$/cancelRequest" then
      withdraw(message.params.id)
    elseif message.method then
      (handlers.notification or ignore)(message.method, message.params)
    elseif pending[message.id] then
      local callback = pending[message.id]
      pending[message.id] = nil
      callback(message.error, message.result)
    end
  end

  local function close()
    handlers, pending = {}, {}
    pcall(vim.fn.chanclose, channel)
    vim.tbl_map(withdraw, vim.tbl_keys(dialogs))
  end

  local function on_end()
    local unanswered, closed = pending, handlers.closed or ignore
    close()
    for _, callback in pairs(unanswered) do
      callback({ message = "The connection to Pi is closed." })
    end
    closed()
  end

  -- Neovim splits at line feeds: the first piece continues a line, and the last begins one.
  local function on_data(_, pieces)
    if #pieces == 1 and pieces[1] == "" then
      return on_end()
    end
    for index, piece in ipairs(pieces) do
      table.insert(partial, piece)
      if index < #pieces then
        local line = table.concat(partial)
        partial = {}
        -- A handler that fails must not cost the lines that follow.
        local ok, failure = pcall(receive, line)
        if not ok then
          vim.notify(tostring(failure), vim.log.levels.ERROR)
        end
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
    close = close,
  }
end

return M
