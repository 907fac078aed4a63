-- Edits `sum.rs` in the current folder as a user would, and exits with 0 if the editor shows what it should.
-- The tests of the `lathe` command run this in a headless Neovim.

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 10), "never saw " .. what)
end

local function hints_on(line)
  local namespace = vim.api.nvim_get_namespaces().lathe
  local mark = vim.api.nvim_buf_get_extmarks(0, namespace, { line, 0 }, { line, -1 }, { details = true })[1]
  return mark and mark[4].virt_text[1][1]
end

local function other_window_has(text)
  local buffer = vim.fn.winbufnr(2)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n"):find(text, 1, true) ~= nil
end

local function edit(command)
  vim.cmd(command)
  -- Neovim sends this only between the keys of a user.
  vim.cmd("doautocmd TextChanged")
end

local function session()
  require("lathe").setup()
  vim.cmd("edit sum.rs")
  wait_for("the kept check", function()
    return hints_on(4) == " kept"
  end)

  edit([[5s/values\[pick\]/\/* é𝄞 *\/ missing/]])
  wait_for("the error", function()
    return #vim.diagnostic.get(0) == 1
  end)
  local found = vim.diagnostic.get(0)[1]
  assert(vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col) == "missing", vim.inspect(found))

  edit([[5s/missing/values[pick] * 12345/]])
  wait_for("the error go", function()
    return #vim.diagnostic.get(0) == 0
  end)
  vim.cmd("LatheCode asm")
  wait_for("the assembly", function()
    return other_window_has("12345")
  end)
  edit([[5s/12345/54321/]])
  wait_for("the new assembly", function()
    return other_window_has("54321")
  end)
end

local passed, fault = pcall(session)
io.stderr:write(passed and "" or tostring(fault))
vim.cmd(passed and "qall!" or "cquit")
