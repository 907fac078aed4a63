-- Lathe for Neovim 0.7 and later: starts `lathe lsp`, shows the fate of each check, and adds `:LatheCode [STAGE]`.
--
-- Hints are drawn as virtual text, since only Neovim 0.10 and later know inlay hints.

local M = {}

local STAGES = { "loop", "cfg", "optimized", "llvm-dialect", "llvm-ir", "asm" }
local QUIET_MILLISECONDS = 100

local namespace = vim.api.nvim_create_namespace("lathe")
local timer = vim.loop.new_timer()
local client_id

-- The buffer that shows code, and its stage.
local view = {}

-- Asks about the current buffer. An answer that an edit has overtaken is dropped: the edit asks again.
local function ask(method, params, on_result)
  local buffer = vim.api.nvim_get_current_buf()
  local tick = vim.b[buffer].changedtick
  vim.lsp.get_client_by_id(client_id).request(method, params, function(_, result)
    if result and vim.api.nvim_buf_is_valid(buffer) and vim.b[buffer].changedtick == tick then
      on_result(result, buffer)
    end
  end, buffer)
end

local function draw_hints(hints, buffer)
  local lines = {}
  for _, hint in ipairs(hints) do
    local chunks = lines[hint.position.line] or {}
    table.insert(chunks, { " " .. hint.label, hint.label:find("^kept") and "WarningMsg" or "Comment" })
    lines[hint.position.line] = chunks
  end
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for line, chunks in pairs(lines) do
    vim.api.nvim_buf_set_extmark(buffer, namespace, line, 0, { virt_text = chunks })
  end
end

-- While the function has errors, the last text stays.
local function draw_code(code)
  if type(code.text) == "string" and vim.api.nvim_buf_is_valid(view.buffer) then
    vim.api.nvim_buf_set_lines(view.buffer, 0, -1, false, vim.split(code.text, "\n", { trimempty = true }))
    vim.bo[view.buffer].syntax = code.language
  end
end

local function refresh()
  local client = client_id and vim.lsp.get_client_by_id(client_id)
  if not (client and client.initialized and vim.lsp.buf_is_attached(0, client_id)) then
    return
  end
  local cursor = vim.lsp.util.make_position_params(0, "utf-16")
  local visible = {
    start = { line = vim.fn.line("w0") - 1, character = 0 },
    ["end"] = { line = vim.fn.line("w$"), character = 0 },
  }
  ask("textDocument/inlayHint", { textDocument = cursor.textDocument, range = visible }, draw_hints)
  if view.buffer and vim.api.nvim_buf_is_valid(view.buffer) then
    cursor.stage = view.stage
    ask("workspace/executeCommand", { command = "lathe.functionCode", arguments = { cursor } }, draw_code)
  end
end

local function refresh_soon()
  timer:start(QUIET_MILLISECONDS, 0, vim.schedule_wrap(refresh))
end

local function show_code(command)
  view.stage = command.args ~= "" and command.args or "optimized"
  if not vim.tbl_contains(STAGES, view.stage) then
    return vim.notify("the stages are " .. table.concat(STAGES, ", "), vim.log.levels.ERROR)
  end
  if not (view.buffer and vim.api.nvim_buf_is_valid(view.buffer)) then
    view.buffer = vim.api.nvim_create_buf(false, true)
    vim.bo[view.buffer].bufhidden = "wipe"
    vim.cmd("rightbelow vertical sbuffer " .. view.buffer .. " | wincmd p")
  end
  refresh()
end

-- `options.cmd` replaces `{ "lathe", "lsp" }`, and `options.on_attach` is called for each buffer.
function M.setup(options)
  options = options or {}
  local config = {
    name = "lathe",
    cmd = options.cmd or { "lathe", "lsp" },
    flags = { debounce_text_changes = 20 },
    on_attach = function(client, buffer)
      refresh_soon()
      if options.on_attach then
        options.on_attach(client, buffer)
      end
    end,
    on_exit = function()
      client_id = nil
    end,
  }
  local group = vim.api.nvim_create_augroup("lathe", {})
  local function on(events, pattern, callback)
    vim.api.nvim_create_autocmd(events, { group = group, pattern = pattern, callback = callback })
  end
  on({ "BufRead", "BufNewFile" }, "*.mlir", function(event)
    vim.bo[event.buf].filetype = "mlir"
  end)
  on("FileType", { "rust", "mlir" }, function(event)
    client_id = client_id or vim.lsp.start_client(config)
    if client_id then
      vim.lsp.buf_attach_client(event.buf, client_id)
    end
  end)
  on({ "BufEnter", "TextChanged", "TextChangedI", "CursorMoved", "WinScrolled" }, "*", refresh_soon)
  vim.api.nvim_create_user_command("LatheCode", show_code, {
    nargs = "?",
    complete = function()
      return STAGES
    end,
  })
end

return M
