from .server import Server as Server
from .server import serve as serve
