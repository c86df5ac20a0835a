// Prints the skills that Gemini CLI finds in the working directory. Argument: its core module.
const { SkillManager, Storage } = await import(process.argv[2]);
const manager = new SkillManager();
const trusted = true;
await manager.discoverSkills(new Storage(process.cwd()), [], trusted);
const own = manager.getAllSkills().filter((skill) => !skill.isBuiltin);
console.log(JSON.stringify(own.map((s) => [s.location, s.name, s.description, true])));
process.exit(0);
