// Written by `palace install opencode`, which replaces any edit. It hands OpenCode's events to palace-hook.
import { spawn } from "node:child_process"

const COMMAND = ["palace-hook", "opencode"]
const SECONDS = 15
const SECONDS_AT_A_TURNS_END = 330

// OpenCode takes any exception for a refusal, so a hook that fails gives a notice in place of one.
function runHook(payload, seconds) {
  return new Promise((resolve) => {
    const hook = spawn(COMMAND[0], COMMAND.slice(1), { timeout: seconds * 1000, stdio: ["pipe", "pipe", "ignore"] })
    const chunks = []
    hook.stdout.on("data", (chunk) => chunks.push(chunk))
    hook.stdin.on("error", () => {})
    hook.on("error", () => resolve(null))
    hook.on("close", (code) => resolve(code === 0 ? Buffer.concat(chunks).toString() || "{}" : null))
    hook.stdin.end(JSON.stringify(payload))
  })
    .then((output) => JSON.parse(output) ?? Promise.reject())
    .catch(() => {
      const notice = "Palace could not run, so its rules are not checked. Install it, or run `palace doctor`."
      return { notice, context: `Tell the user: ${notice}` }
    })
}

export const Palace = async ({ client, directory }) => {
  const sessions = new Map()

  function session(id) {
    if (!sessions.has(id)) sessions.set(id, {})
    return sessions.get(id)
  }

  function topmost(id) {
    return session(id).parent ? topmost(session(id).parent) : id
  }

  async function ask(id, event, fields = {}, seconds = SECONDS) {
    const agent = session(id).parent ? { agent_id: id } : {}
    const answer = await runHook(
      { hook_event_name: event, session_id: topmost(id), cwd: directory, ...agent, ...fields },
      seconds,
    )
    if (answer.notice) client.tui.showToast({ body: { message: answer.notice, variant: "warning" } }).catch(() => {})
    return answer
  }

  async function endTurn(id) {
    const state = session(id)
    if (state.parent || !state.isWorking) return
    state.isWorking = false
    const fields = { stop_hook_active: state.wasSentBack === true, last_assistant_message: state.lastText }
    const answer = await ask(id, "Stop", fields, SECONDS_AT_A_TURNS_END)
    state.wasSentBack = Boolean(answer.send_back) && !state.isWorking
    if (state.wasSentBack) {
      const body = { agent: state.agent, model: state.model, parts: [{ type: "text", text: answer.send_back }] }
      await client.session.promptAsync({ path: { id }, body }).catch(() => {})
    }
  }

  function call(input, given) {
    return { tool_name: input.tool, tool_input: given, tool_use_id: input.callID }
  }

  return {
    async event({ event: { type, properties } }) {
      if (type === "session.created") session(properties.info.id).parent = properties.info.parentID
      if (type === "session.error") session(properties.sessionID).isWorking = false // The user may have stopped it.
      if (type === "message.part.updated" && properties.part.type === "text") {
        session(properties.part.sessionID).lastText = properties.part.text
      }
      if (type === "session.idle") await endTurn(properties.sessionID)
    },

    async "chat.message"(input, output) {
      const id = input.sessionID
      const state = Object.assign(session(id), { isWorking: true, agent: input.agent, model: input.model })
      state.opening ??= (await ask(id, state.parent ? "SubagentStart" : "SessionStart", { source: "startup" })).context ?? ""
      if (state.parent) return
      const typed = output.parts.filter((part) => part.type === "text" && !part.synthetic)
      state.forThisTurn = (await ask(id, "UserPromptSubmit", { prompt: typed.map((part) => part.text).join("\n") })).context
    },

    // The system prompt is made anew for each request, so the standards outlast a compaction.
    async "experimental.chat.system.transform"(input, output) {
      const { opening, forThisTurn } = session(input.sessionID)
      output.system.push(...[opening, forThisTurn].filter(Boolean))
    },

    async "tool.execute.before"(input, output) {
      const answer = await ask(input.sessionID, "PreToolUse", call(input, output.args))
      if (answer.refusal) throw new Error(answer.refusal)
    },

    async "tool.execute.after"(input, output) {
      const result = { tool_response: output?.output, exit_code: output?.metadata?.exit }
      const { context } = await ask(input.sessionID, "PostToolUse", { ...call(input, input.args), ...result })
      if (context && Array.isArray(output?.content)) output.content.push({ type: "text", text: context })
      else if (context && output) output.output += `\n\n${context}`
    },
  }
}
