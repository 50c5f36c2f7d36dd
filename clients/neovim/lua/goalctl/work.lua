-- The subcommands with which to review a goal's work, undo it, and bring it home.
local view = require("goalctl.view")

--- An attempt's number, or a tree. A tree's shortened id may be all digits too, but is longer.
local function snapshot(word)
  return word and word:match("^%d%d?%d?%d?%d?%d?$") and tonumber(word) or word
end

local function words_of(text)
  return vim.split(text, "%s+", { trimempty = true })
end

---@param call fun(method: string, params: table, on_result: fun(result: table)?)
---@param say fun(text: string, level: integer?)
---@param current fun(): table? the goal, as last seen
return function(call, say, current)
  local function on_goal(method, params, on_result)
    call(method, vim.tbl_extend("force", params, { goalId = current() and current().id }), on_result)
  end

  local function usage(text)
    say("Usage: :Goal " .. text, vim.log.levels.ERROR)
  end

  local function log(lines, after)
    on_goal("goal/attempts", { after = after }, function(result)
      for _, attempt in ipairs(result.attempts) do
        table.insert(lines, view.attempt(attempt, current() and current().usage.estimated))
      end
      if result.more then
        log(lines, result.attempts[#result.attempts].attempt)
      elseif #lines > 0 then
        view.open(lines)
      else
        say("No attempt has begun.")
      end
    end)
  end

  return {
    log = function()
      log({}, 0)
    end,
    diff = function(text)
      local words = words_of(text)
      on_goal("goal/diff", { from = snapshot(words[1]), to = snapshot(words[2]) }, function(result)
        if #result.files == 0 then
          return say("No file has changed.")
        end
        view.open(vim.split(result.patch, "\n", { trimempty = true }), "diff")
        if result.truncated then
          say("The diff is too large, and some of it was left out.", vim.log.levels.WARN)
        end
      end)
    end,
    rollback = function(text)
      local words = words_of(text)
      if #words == 0 or #words > 2 or (words[2] or "force") ~= "force" then
        return usage("rollback <attempt or tree> [force]")
      end
      on_goal("goal/rollback", { to = snapshot(words[1]), force = words[2] and true }, function(result)
        vim.cmd.checktime()
        say(("Files put back: %d. To undo this: :Goal rollback %s"):format(#result.files, result.previous:sub(1, 12)))
      end)
    end,
    reopen = function(text)
      on_goal("goal/reopen", { message = text })
    end,
    accept = function(text)
      if text ~= "" and text ~= "unverified" then
        return usage("accept [unverified]")
      end
      on_goal("goal/accept", { unverified = text ~= "" }, function(result)
        vim.cmd.checktime()
        local commit = result.commit and " as commit " .. result.commit:sub(1, 12) or ""
        local left = #result.uncommitted > 0 and " Not committed: " .. table.concat(result.uncommitted, ", ") or ""
        say(view.line(("Accepted%s.%s"):format(commit, left), 1000))
      end)
    end,
    discard = function()
      on_goal("goal/discard", {}, function(result)
        say(result.discarded and "Goal discarded." or "No goal.")
      end)
    end,
    list = function()
      call("goal/list", {}, function(result)
        say(#result.goals > 0 and table.concat(vim.tbl_map(view.row, result.goals), "\n") or "No goals.")
      end)
    end,
  }
end
