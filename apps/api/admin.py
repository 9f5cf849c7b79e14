from django.contrib import admin
from django.urls import get_script_prefix
from django.utils.functional import lazy

admin.site.site_header = admin.site.site_title = "Headwater"
admin.site.index_title = "Administration"
# Under a sub-path, the default has no final slash, and so may lie outside what a proxy passes on.
admin.site.site_url = lazy(get_script_prefix, str)()
