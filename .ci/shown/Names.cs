// Prints the name of each public type and member of Azure's libraries, and of the stand-ins.
static class Names
{
    static void Main()
    {
        var libraries = Directory.GetFiles(AppContext.BaseDirectory, "Azure.*.dll")
            .Where(path => !path.EndsWith("Azure.Identity.dll")) // It needs more libraries to load.
            .Select(System.Reflection.Assembly.LoadFrom);
        foreach (var type in libraries.Append(typeof(Names).Assembly).SelectMany(library => library.GetExportedTypes()))
        {
            Console.WriteLine(type.Name.Replace("Attribute", ""));
            Console.WriteLine(string.Join('\n', type.GetMembers().Select(member => member.Name)));
        }
    }
}
