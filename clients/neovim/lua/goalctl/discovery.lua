-- Finding a Pi that serves a socket, or starting one.
local rpc = require("goalctl.rpc")

local M = {}

local ANSWER_MS = 3000

local function sockets()
  local home = vim.env.PI_GOALCTL_HOME
  local folder = (home and home ~= "" and home or vim.uv.os_homedir() .. "/.pi/goalctl") .. "/sockets"
  local paths = {}
  for name in vim.fs.dir(folder) do
    if name:match("%.sock$") then
      table.insert(paths, folder .. "/" .. name)
    end
  end
  table.sort(paths)
  return paths
end

--- Every Pi of this user that serves a socket and answers, as `{ socket, session }`.
function M.list()
  local paths, sessions, asked, answered = sockets(), {}, {}, 0
  for _, path in ipairs(paths) do
    local connection = rpc.connect(path, {})
    if connection then
      table.insert(asked, connection)
      connection.request("initialize", {}, function(_, result)
        answered = answered + 1
        sessions[path] = result and result.session
      end)
    end
  end
  vim.wait(ANSWER_MS, function()
    return answered == #asked
  end, 5)
  for _, connection in ipairs(asked) do
    connection.close()
  end

  -- A detached run's Pi may serve a socket of its own as well.
  local pis, seen = {}, {}
  for _, path in ipairs(paths) do
    local session = sessions[path]
    if session and not seen[session.id] then
      seen[session.id] = true
      table.insert(pis, { socket = path, session = session })
    end
  end
  return pis
end

--- The sockets of the Pis that run in `cwd`, or else nearest above it in its repository.
function M.find(cwd)
  local pis = M.list()
  local here = vim.uv.fs_realpath(cwd)
  local top = vim.fs.root(here, ".git") or here
  for above in vim.fs.parents(here .. "/.") do
    local found = {}
    for _, pi in ipairs(pis) do
      if vim.uv.fs_realpath(pi.session.cwd) == above then
        table.insert(found, pi.socket)
      end
    end
    if #found > 0 or above == top then
      return found
    end
  end
  return {}
end

--- Starts the current folder's background Pi unless it runs. `options` are those of `goalctl serve`.
---@param on_done fun(failure: string?, socket: string?)
function M.background(options, on_done)
  if vim.fn.executable("goalctl") == 0 then
    return on_done("goalctl is not on the PATH.")
  end
  local command = vim.list_extend({ "goalctl", "serve", "--background" }, options)
  local function on_exit(done)
    local ok, pi = pcall(vim.json.decode, done.stdout)
    if done.code == 0 and ok then
      on_done(nil, pi.socket)
    else
      on_done(done.stderr ~= "" and done.stderr or "goalctl started no Pi.")
    end
  end
  vim.system(command, { detach = true }, vim.schedule_wrap(on_exit))
end

return M
