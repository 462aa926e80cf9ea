from .figures import popularity_chart as popularity_chart
from .figures import support_chart as support_chart
from .figures import volume_chart as volume_chart
from .sections import trend_sections as trend_sections
from .sections import write_trend_report as write_trend_report
