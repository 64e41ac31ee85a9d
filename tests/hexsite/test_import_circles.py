"""import-linter takes a package as one whole, and so can't rule out circles of modules alone."""

import grimp
from django.conf import settings


def test_no_module_imports_one_that_leads_back_to_it():
    graph = grimp.build_graph("hexsite", "common", *settings.OUR_APPS, cache_dir=None)
    circles = [
        chain
        for module in graph.modules
        for imported in graph.find_modules_directly_imported_by(module)
        if (chain := graph.find_shortest_chain(imported, module))
    ]
    assert circles == []
