"""Where numba keeps compiled code when neither the package's folder nor the user's can be written to.

Without a place it raises on import. `core/__init__.py` names this class as its last resort.
"""

from numba.core.caching import InTreeCacheLocator

from core.runtime import workspace


class WorkspaceLocator(InTreeCacheLocator):
    def get_cache_path(self) -> str:
        return str(workspace.folder("compiled") / self.get_suitable_cache_subpath(self._py_file))
