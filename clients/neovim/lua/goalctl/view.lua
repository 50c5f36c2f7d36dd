-- A goal as Neovim shows it.
local M = {}

local MARKS = { met = "✓", unmet = "✗", unknown = "?" }

--- One line with no control characters.
function M.line(text, length)
  return vim.fn.strcharpart((text:gsub("\27%[[%d;]*%a", ""):gsub("%c+", " ")), 0, length or 200)
end

local function findings(goal)
  return goal and goal.verdict and goal.verdict.criteria or {}
end

local function text_of(goal, id)
  for _, criterion in ipairs(goal.criteria) do
    if criterion.id == id then
      return criterion.text
    end
  end
  return id == "objective" and goal.objective or ""
end

local function cost(dollars, is_estimated)
  return ("%s$%.2f"):format(is_estimated and "~" or "", dollars)
end

function M.summary(goal)
  local met = #vim.tbl_filter(function(finding)
    return finding.state == "met"
  end, findings(goal))
  local state = goal.status == "active" and goal.activity or goal.status
  local score = goal.verdict and (" %d/%d"):format(met, #findings(goal)) or ""
  return ("goal: %s%s %s"):format(state, score, cost(goal.usage.costUsd, goal.usage.estimated))
end

function M.details(goal)
  local lines = { M.line(goal.objective), M.summary(goal), goal.reason and M.line(goal.reason.message, 1000) }
  for _, finding in ipairs(findings(goal)) do
    table.insert(lines, M.line(("%s %s %s"):format(MARKS[finding.state], finding.id, text_of(goal, finding.id))))
  end
  return table.concat(lines, "\n")
end

function M.attempt(attempt, is_estimated)
  local result = not attempt.verdict and "not verified" or attempt.verdict.met and "met" or "unmet"
  local spent = cost(attempt.usage.costUsd, is_estimated)
  return M.line(("%d %s %s: %s"):format(attempt.attempt, result, spent, attempt.report))
end

function M.row(row)
  local status = row.accepted and "accepted" or row.status
  return M.line(("%s %s %s: %s"):format(row.id, status, cost(row.costUsd, row.estimated), row.objective))
end

--- The lines for an item of the live log. A piece that `continues` a reply does not name its author again.
function M.activity(item, continues)
  local who = ("[%d %s] "):format(item.attempt, M.line(item.role))
  if item.kind == "text" or item.kind == "thought" then
    local lead = continues and "" or who .. (item.kind == "thought" and "thinks: " or "")
    return vim.tbl_map(function(line)
      return M.line(line, 100000)
    end, vim.split(lead .. item.text, "\n"))
  end
  local mark = item.ok and MARKS.met or MARKS.unmet
  local words = {
    tool_start = item.text or item.name,
    tool_end = not item.ok and ("%s %s: %s"):format(mark, item.name, item.result or ""),
    check_start = "$ " .. (item.command or item.criterionId or ""),
    check_end = ("%s %s %s"):format(mark, item.criterionId, item.ok and "" or item.result or ""),
    steer = item.text,
    lost = ("%d items were missed."):format(item.count or 0),
  }
  return words[item.kind] and { vim.trim(M.line(who .. words[item.kind], 500)) } or {}
end

--- Shows `lines` in a new window, in a buffer that belongs to no file.
function M.open(lines, filetype)
  vim.cmd.new()
  local buffer = vim.bo
  -- The lines hold a model's text, which must not set options.
  buffer.modeline, buffer.buftype, buffer.bufhidden, buffer.swapfile = false, "nofile", "wipe", false
  vim.api.nvim_buf_set_lines(0, 0, -1, false, lines)
  buffer.modifiable, buffer.filetype = false, filetype or ""
end

--- One entry for each criterion that is not met, at the first file and line that its evidence names.
function M.quickfix(goal, cwd)
  local items = {}
  for _, finding in ipairs(findings(goal)) do
    if finding.state ~= "met" then
      local text = ("%s %s: %s"):format(finding.id, M.line(text_of(goal, finding.id), 100), finding.evidence)
      local item = { text = M.line(text, 1000), type = finding.state == "unmet" and "E" or "W" }
      for name, number in finding.evidence:gmatch("([%w_%./%-]+):(%d+)") do
        local path = name:sub(1, 1) == "/" and name or (goal.workspace and goal.workspace.path or cwd) .. "/" .. name
        if not item.filename and vim.fn.filereadable(path) == 1 then
          item.filename, item.lnum = vim.fs.normalize(path), tonumber(number)
        end
      end
      table.insert(items, item)
    end
  end
  return items
end

return M
