// Prints the skills that pi finds in the working directory. Argument: its main module.
const { DefaultResourceLoader, formatSkillsForPrompt } = await import(process.argv[2]);
const agentDir = `${process.env.HOME}/.pi/agent`;
const loader = new DefaultResourceLoader({ cwd: process.cwd(), agentDir, noExtensions: true });
await loader.reload();
const row = (s) => [s.filePath, s.name, s.description, formatSkillsForPrompt([s]) !== ""];
console.log(JSON.stringify(loader.getSkills().skills.map(row)));
process.exit(0);
